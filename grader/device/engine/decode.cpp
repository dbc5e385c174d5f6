// Turns a function's body into steps: finds its basic blocks, orders them, and hands each
// instruction to its family.
#include <algorithm>
#include <set>
#include <stdexcept>

#include "device/engine/decoder.h"
#include "device/engine/execution.h"
#include "device/engine/flow.h"
#include "device/engine/hazards.h"
#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

using Graph = std::vector<std::vector<std::size_t>>;

void emitHazard(Decoder& decoder, const Hazards::mapped_type& hazard) {
  const Category category = std::exchange(decoder.category, Category::Glue);
  decoder.emitStep(Effect::None, [hazard](Cursor& cursor, LaneMask) {
    cursor.execution.notify(&Observer::onHazard, cursor.siteOf(cursor.step()), hazard.first,
                            hazard.second);
  });
  decoder.category = category;
}

void decodeInstruction(Decoder& decoder, const ptx::Instruction& instruction,
                       const Hazards& hazards) {
  const std::size_t steps = decoder.routine().steps.size(), jumps = decoder.jumps.size();
  const auto refuse = [&] {
    decoder.routine().steps.resize(steps);
    decoder.routine().meanings.resize(steps);
    decoder.jumps.resize(jumps);
    emitRefusal(decoder, "the instruction " + instruction.spelling());
  };
  try {
    decoder.begin(&instruction);
    if (hazards.contains(&instruction)) emitHazard(decoder, hazards.at(&instruction));
    const auto claimed = Family::all().find(instruction.opcode);
    (claimed != Family::all().end() ? claimed->second : decodeArithmetic)(decoder, instruction);
  } catch (const Unsupported&) {
    refuse();
  } catch (const std::out_of_range&) {  // too few operands, or an unknown label
    refuse();
  }
}

// A function's basic blocks. The last is empty, and stands for running off the end.
class BasicBlocks {
 public:
  explicit BasicBlocks(const ptx::Function& function) : function_(function) {
    std::set<std::size_t> starts = {0, function.body.size()};
    for (std::size_t k = 0; k < function.body.size(); ++k) {
      if (!transfersControl(function.body[k])) continue;
      starts.insert(k + 1);
      for (const std::size_t target : targetsOf(function.body[k])) starts.insert(target);
    }
    starts_.assign(starts.begin(), starts.end());
  }

  std::size_t count() const { return starts_.size(); }
  std::size_t startingAt(std::size_t instruction) const {
    return std::lower_bound(starts_.begin(), starts_.end(), instruction) - starts_.begin();
  }
  std::span<const ptx::Instruction> body(std::size_t block) const {
    if (block + 1 == count()) return {};
    return std::span(function_.body).subspan(starts_[block], starts_[block + 1] - starts_[block]);
  }

  // Where the block goes when no guarded jump is taken, if anywhere.
  std::optional<std::size_t> next(std::size_t block) const {
    if (body(block).empty()) return std::nullopt;
    const ptx::Instruction& last = body(block).back();
    if (isPlainJump(last)) return startingAt(targetsOf(last).front());
    if (transfersControl(last) && !last.guard) return std::nullopt;
    return block + 1;
  }

  Graph successors() const {
    Graph all(count());
    for (std::size_t block = 0; block + 1 < count(); ++block) {
      std::set<std::size_t> targets;
      for (const std::size_t k : targetsOf(body(block).back())) targets.insert(startingAt(k));
      if (const auto following = next(block)) targets.insert(*following);
      all[block].assign(targets.begin(), targets.end());
    }
    return all;
  }

  bool isPlainJump(const ptx::Instruction& instruction) const {
    return instruction.opcode == "bra" && !instruction.guard && !targetsOf(instruction).empty();
  }

 private:
  std::vector<std::size_t> targetsOf(const ptx::Instruction& instruction) const {
    std::vector<std::size_t> targets;
    const auto add = [&](const std::string& label) {
      const auto found = function_.labels.find(label);
      if (found != function_.labels.end()) targets.push_back(found->second);
    };
    if (instruction.operands.empty()) return targets;
    const std::string& name = instruction.operands.back().name;
    const auto table = function_.branchTargets.find(name);
    if (instruction.opcode == "bra") add(name);
    if (instruction.opcode == "brx" && table != function_.branchTargets.end()) {
      for (const std::string& label : table->second) add(label);
    }
    return targets;
  }

  const ptx::Function& function_;
  std::vector<std::size_t> starts_;
};

// The header of the loop that ends at the last of `places`, if one does.
std::optional<std::size_t> loopEndingAt(std::span<const FlowOrder::Place> places,
                                        const FlowOrder& order, const Graph& successors) {
  const auto [block, latch] = places.back();
  if (latch) return block;
  for (const std::size_t next : successors[block]) {
    if (std::ranges::count(places, order.target(block, next)) != 0) return next;
  }
  return std::nullopt;
}

// Whether that loop holds a barrier of the student's, and has a way round that passes none.
bool canSkipItsBarriers(Program& program, const BasicBlocks& blocks, const Graph& successors,
                        std::span<const FlowOrder::Place> places, std::size_t header) {
  const auto waits = [&](const ptx::Instruction& instruction) {
    return isBlockBarrier(instruction) && program.siteOf(instruction.locations) != nullptr;
  };
  std::set<std::size_t> open;
  bool anyBarrier = false;
  for (auto place = std::ranges::find(places, FlowOrder::Place{header}); place != places.end();
       ++place) {
    const bool barrier = std::ranges::any_of(blocks.body(place->block), waits);
    anyBarrier = anyBarrier || barrier;
    if (!barrier) open.insert(place->block);
  }
  for (std::vector work = {header}; anyBarrier && !work.empty();) {
    const std::size_t block = work.back();
    work.pop_back();
    if (open.erase(block) == 0) continue;
    if (std::ranges::count(successors[block], header) != 0) return true;
    work.insert(work.end(), successors[block].begin(), successors[block].end());
  }
  return false;
}

}  // namespace

std::unordered_map<std::string, Decode>& Family::all() {
  static std::unordered_map<std::string, Decode> byOpcode;
  return byOpcode;
}

bool transfersControl(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "bra" || opcode == "brx" || opcode == "ret" || opcode == "exit";
}

Routine decode(Program& program, const ptx::Function& function) {
  using Place = FlowOrder::Place;
  Decoder decoder(program, function);
  const Hazards hazards = hazardsIn(program, function);
  const BasicBlocks blocks(function);
  const Graph successors = blocks.successors();
  const FlowOrder order(successors);
  const std::vector<Place>& places = order.places();
  const bool countsIterations =
      program.policy().keepsLoops() && std::ranges::any_of(function.body, isBlockBarrier);

  std::vector<std::array<Pc, 2>> starts(blocks.count());  // of the block, and of its latch
  std::vector<std::pair<Pc*, Place>> jumps;
  for (std::size_t k = 0; k < places.size(); ++k) {
    const auto [block, latch] = places[k];
    starts[block][latch ? 1 : 0] = decoder.routine().steps.size();
    const auto soFar = std::span(places).first(k + 1);
    const auto header = countsIterations ? loopEndingAt(soFar, order, successors) : std::nullopt;
    if (header && canSkipItsBarriers(program, blocks, successors, soFar, *header)) {
      decoder.begin(nullptr);
      emitIterationCount(decoder, starts[*header][0]);
    }
    std::optional<Place> next = Place{block};
    if (!latch) {
      for (const ptx::Instruction& instruction : blocks.body(block)) {
        if (!blocks.isPlainJump(instruction)) decodeInstruction(decoder, instruction, hazards);
      }
      for (const auto& [field, label] : std::exchange(decoder.jumps, {})) {
        jumps.emplace_back(field,
                           order.target(block, blocks.startingAt(function.labels.at(label))));
      }
      const auto following = blocks.next(block);
      next = following ? std::optional(order.target(block, *following)) : std::nullopt;
    }
    const auto body = latch ? std::span<const ptx::Instruction>() : blocks.body(block);
    decoder.begin(!body.empty() && blocks.isPlainJump(body.back()) ? &body.back() : nullptr);
    if (!next) {
      if (body.empty()) decodeReturn(decoder, {});
    } else if (k + 1 == places.size() || places[k + 1] != *next) {
      jumps.emplace_back(emitJump(decoder), *next);
    }
  }
  for (const auto& [field, place] : jumps) *field = starts[place.block][place.latch ? 1 : 0];
  decoder.routine().branchingMaths = BuildPolicy::isBranchingMaths(function, decoder.routine());
  return std::move(decoder.routine());
}

}  // namespace gridstride::device
