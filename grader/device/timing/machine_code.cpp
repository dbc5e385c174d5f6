#include "device/timing/machine_code.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "device/timing/rates.h"
#include "device/timing/register_facts.h"

namespace gridstride::device {
namespace {

using ptx::Instruction;
using ptx::Operand;

constexpr double kMostPredicatedSlots = 7, kMostUnrolledSlots = 40;
constexpr std::ptrdiff_t kLeastUnrolledLoads = 4;

const Operand* addressOperandOf(const Instruction& instruction) {
  const auto found =
      std::ranges::find(instruction.operands, Operand::Kind::Address, &Operand::kind);
  return found == instruction.operands.end() ? nullptr : &*found;
}

ptx::Space spaceNamedBy(const Instruction& instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    if (modifier.starts_with("shared")) return ptx::Space::Shared;
    if (modifier.starts_with("param")) return ptx::Space::Param;
    if (modifier == "global") return ptx::Space::Global;
    if (modifier == "local") return ptx::Space::Local;
    if (modifier == "const") return ptx::Space::Const;
  }
  return ptx::Space::Register;
}

bool reachesTexels(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "tex" || opcode == "tld4" || opcode == "suld" || opcode == "sust";
}

OpRole roleOf(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (instruction.has("commit_group") || instruction.has("expect_tx")) return OpRole::Commit;
  if (instruction.has("wait_group") || instruction.has("wait_all") || instruction.has("try_wait")) {
    return OpRole::Await;
  }
  if (opcode == "wgmma")
    return instruction.has("mma_async") ? OpRole::AsyncProduct : OpRole::Compute;
  if (opcode == "cp") return instruction.has("mbarrier") ? OpRole::Commit : OpRole::AsyncCopy;
  if (opcode == "bar" || opcode == "barrier") {
    if (instruction.has("warp") || instruction.has("arrive")) return OpRole::Compute;
    const bool counted = instruction.operands.size() > (instruction.has("red") ? 3U : 1U);
    return counted ? OpRole::Branch : OpRole::Barrier;
  }
  if (opcode == "membar" || opcode == "fence") return OpRole::Fence;
  if (opcode == "bra" || opcode == "brx" || opcode == "call" || opcode == "ret")
    return OpRole::Branch;
  if (addressOperandOf(instruction) == nullptr && !reachesTexels(instruction))
    return OpRole::Compute;
  if (spaceNamedBy(instruction) == ptx::Space::Param || opcode == "mbarrier")
    return OpRole::Compute;
  if (opcode == "sust") return OpRole::Store;
  if (opcode == "atom" || opcode == "red") return OpRole::Atomic;
  return !instruction.operands.empty() &&
                 instruction.operands.front().kind == Operand::Kind::Address
             ? OpRole::Store
             : OpRole::Load;
}

class Assembler {
 public:
  explicit Assembler(const ptx::Function& function)
      : function_(function), body_(function.body), facts_(function), ops_(body_.size()) {
    for (std::size_t at = 0; at < body_.size(); ++at) translate(body_[at], ops_[at]);
    for (std::size_t at = 0; at < body_.size(); ++at) {
      foldScaling(at);
      foldProduct(at);
    }
    mergeSharedAccesses();
    for (std::size_t at = 0; at < body_.size(); ++at) translateBranch(at);
  }

  std::vector<MachineOp> take() { return std::move(ops_); }

 private:
  void translate(const Instruction& instruction, MachineOp& op) const;
  void describeAccess(const Instruction& instruction, MachineOp& op) const;
  void foldScaling(std::size_t at);
  void foldProduct(std::size_t at);
  void mergeSharedAccesses();
  void merge(const std::map<std::int64_t, std::size_t>& byOffset);
  std::optional<std::size_t> targetOf(std::size_t at) const;
  void noteSums(std::size_t first, std::size_t last);
  void translateBranch(std::size_t at);
  void translateLoop(std::size_t first, std::size_t last);

  const ptx::Function& function_;
  const std::vector<Instruction>& body_;
  RegisterFacts facts_;
  std::vector<MachineOp> ops_;
  std::size_t lastLoopEnd_ = 0;
};

void Assembler::translate(const Instruction& instruction, MachineOp& op) const {
  op.role = roleOf(instruction);
  op.cost = costOf(instruction);
  std::tie(op.inputs, op.outputs) = facts_.registersOf(instruction);
  op.ofProducts = instruction.opcode == "wgmma";
  op.onReals = std::ranges::any_of(instruction.modifiers, [](const std::string& modifier) {
    const auto type = ptx::parseType(modifier);
    return type && *type >= ptx::Type::F16;
  });
  op.pastL1 = instruction.has("cg") || instruction.has("bulk") || instruction.has("volatile");
  if (op.role == OpRole::Fence) {
    const bool near = instruction.has("cta") || instruction.has("proxy") ||
                      instruction.has("mbarrier_init") ||
                      instruction.has("sync_restrict::shared::cta");
    op.cost.latency = near ? rates::kBlockFence : rates::kDeviceFence;
  } else if (op.role == OpRole::Await && instruction.has("wait_group")) {
    op.groupsLeft = instruction.operands.empty() ? 0 : instruction.operands.front().value;
  } else if (instruction.opcode == "mbarrier" || instruction.has("mbarrier")) {
    op.groupsLeft = MachineOp::kNone;
  } else if (op.role == OpRole::Load || op.role == OpRole::Store || op.role == OpRole::Atomic) {
    describeAccess(instruction, op);
  }
}

void Assembler::describeAccess(const Instruction& instruction, MachineOp& op) const {
  op.space = spaceNamedBy(instruction);
  op.texels = reachesTexels(instruction);
  op.readOnly = instruction.has("nc") || op.texels;
  if (op.texels) op.space = ptx::Space::Global;
  const Operand* address = addressOperandOf(instruction);
  if (address == nullptr || op.texels) return;
  op.base = facts_.numberOf(address->name).value_or(MachineOp::kNone);
  for (const std::string& modifier : instruction.modifiers) {
    const auto type = ptx::parseType(modifier);
    if (!type) continue;
    op.bytes = ptx::sizeOf(*type) * (instruction.has("v4") ? 4 : instruction.has("v2") ? 2 : 1);
  }
  // A constant at a fixed address is an operand of the instruction that uses it.
  if (op.space == ptx::Space::Const && op.base == MachineOp::kNone) {
    op.role = OpRole::Compute;
    op.cost = {0, 0};
  }
  if (op.role != OpRole::Atomic) return;
  const Operand& amount = instruction.operands.back();
  op.increments = instruction.has("add") && amount.kind == Operand::Kind::Integer &&
                  amount.value == 1 && op.bytes == 4;
  op.combined = !op.onReals && !instruction.has("cas") && !instruction.has("exch") &&
                facts_.isUniform(*address);
}

// An index is scaled and added to its base by one instruction.
void Assembler::foldScaling(std::size_t at) {
  if (body_[at].opcode != "add") return;
  for (const std::uint32_t input : ops_[at].inputs) {
    const std::optional<std::size_t> maker = facts_.onlyMakerOf(input);
    if (!maker || body_[*maker].operands.back().kind != Operand::Kind::Integer) continue;
    const bool widens = body_[*maker].opcode == "mul" && body_[*maker].has("wide");
    if (!widens && body_[*maker].opcode != "shl") continue;
    if (widens) ops_[at].cost = {1, 5, Unit::Multiplier, 2};
    ops_[*maker].cost = {0, 0};
    return;
  }
}

// A product and its sum are fused, unless either names its rounding.
void Assembler::foldProduct(std::size_t at) {
  const Instruction& sum = body_[at];
  if ((sum.opcode != "add" && sum.opcode != "sub") || !ops_[at].onReals || sum.has("rn")) return;
  for (const std::uint32_t input : ops_[at].inputs) {
    const std::optional<std::size_t> maker = facts_.onlyMakerOf(input);
    if (!maker || body_[*maker].opcode != "mul" || body_[*maker].has("rn")) continue;
    ops_[*maker].cost = {0, 0};
    return;
  }
}

// Neighbouring words of shared memory are moved together, where ptxas can see that they are
// aligned.
void Assembler::mergeSharedAccesses() {
  std::vector<bool> isTarget(body_.size() + 1);
  for (const auto& [label, at] : function_.labels) isTarget[at] = true;
  std::map<std::string, std::map<std::int64_t, std::size_t>> open;
  OpRole direction = OpRole::Load;
  const auto close = [&] {
    for (const auto& [base, byOffset] : std::exchange(open, {})) merge(byOffset);
  };
  for (std::size_t at = 0; at < body_.size(); ++at) {
    const MachineOp& op = ops_[at];
    const Instruction& instruction = body_[at];
    const bool shared = op.space == ptx::Space::Shared;
    const bool orders = op.role >= OpRole::Branch || (shared && op.role != direction);
    if (isTarget[at] || orders) close();
    if (!shared || (instruction.opcode != "ld" && instruction.opcode != "st")) continue;
    direction = op.role;
    if (op.bytes != 4 || instruction.guard || instruction.has("volatile")) continue;
    open[addressOperandOf(instruction)->name].emplace(addressOperandOf(instruction)->value, at);
  }
  close();
}

void Assembler::merge(const std::map<std::int64_t, std::size_t>& byOffset) {
  for (const auto& [offset, at] : byOffset) {
    MachineOp& wide = ops_[at];
    if (wide.merged) continue;
    const auto has = [&, first = offset](int word) { return byOffset.contains(first + 4 * word); };
    const unsigned alignment = facts_.alignmentOf(*addressOperandOf(body_[at]));
    const int words = alignment < 8 || !has(1) ? 1 : alignment >= 16 && has(2) && has(3) ? 4 : 2;
    wide.bytes = 4 * words;
    for (int word = 1; word < words; ++word) {
      MachineOp& part = ops_[byOffset.at(offset + 4 * word)];
      std::ranges::move(std::exchange(part.outputs, {}), std::back_inserter(wide.outputs));
      part.merged = true;
      part.cost = {0, 0};
    }
  }
}

std::optional<std::size_t> Assembler::targetOf(std::size_t at) const {
  if (body_[at].opcode != "bra" || body_[at].operands.empty()) return std::nullopt;
  const auto label = function_.labels.find(body_[at].operands.back().name);
  return label == function_.labels.end() ? std::nullopt : std::optional(label->second);
}

// The reals that a loop carries from lap to lap have their registers throughout.
void Assembler::noteSums(std::size_t first, std::size_t last) {
  std::set<std::uint32_t> sums;
  for (std::size_t at = first; at < last; ++at) {
    for (const std::uint32_t output : ops_[at].outputs) {
      if (ops_[at].onReals && facts_.isSetBefore(output, first)) sums.insert(output);
    }
  }
  for (std::size_t at = first; at < last; ++at) {
    ops_[at].sums = std::max<std::uint32_t>(ops_[at].sums, sums.size());
  }
}

void Assembler::translateBranch(std::size_t at) {
  const std::optional<std::size_t> target = targetOf(at);
  if (!target) return;
  if (*target <= at) return translateLoop(*target, at);
  double slots = 0;
  for (std::size_t k = at + 1, end = *target; k < end && slots <= kMostPredicatedSlots; ++k) {
    // A jump over the other arm of an `if` brings that arm in.
    const std::size_t past = body_[k].guard ? 0 : targetOf(k).value_or(0);
    if ((ops_[k].role >= OpRole::Branch && past <= k) || ops_[k].cost.branches) return;
    end = std::max(end, past);
    slots += ops_[k].cost.slots;
  }
  if (slots > kMostPredicatedSlots) return;
  ops_[at].role = OpRole::Predicated;
  ops_[at].cost = {0, 0};
}

void Assembler::translateLoop(std::size_t first, std::size_t last) {
  noteSums(first, last);
  double slots = 0;
  std::ptrdiff_t loads = 0;
  bool plain = true;
  for (std::size_t at = first; at < last; ++at) {
    MachineOp& op = ops_[at];
    const Instruction& instruction = body_[at];
    const bool divides = instruction.opcode == "div" || instruction.opcode == "rem";
    if (divides && (instruction.has("u32") || instruction.has("s32")) &&
        facts_.isFixedBetween(instruction.operands.back(), first, last)) {
      op.cost = kFixedDivision;
    }
    slots += op.cost.slots;
    loads += op.role == OpRole::Load && op.space == ptx::Space::Global ? 1 : 0;
    plain = plain && op.role <= OpRole::Load && !op.cost.branches;
  }
  if (plain && loads >= kLeastUnrolledLoads && slots <= kMostUnrolledSlots) {
    ops_[last].role = OpRole::Unrolled;
  }
  const double slowdown =
      std::clamp(slots / rates::kCachedInstructions, 1.0, rates::kUncachedIssue);
  if (first < lastLoopEnd_) return;  // it has another inside it, where its time goes
  lastLoopEnd_ = last;
  for (std::size_t at = first; at < last; ++at) ops_[at].cost.slots *= slowdown;
}

}  // namespace

void MachineCode::add(const ptx::Module& module) {
  for (const ptx::Function& function : module.functions) {
    if (function.body.empty()) continue;
    functions_.try_emplace(function.body.data(), Entry{&function, functions_.size()});
  }
}

const MachineOp& MachineCode::operator[](const ptx::Instruction* instruction) {
  auto& [first, entry] = *std::prev(functions_.upper_bound(instruction));
  if (entry.ops.empty()) {
    entry.ops = Assembler(*entry.function).take();
    std::uint64_t number = entry.number << 32;
    for (MachineOp& op : entry.ops) op.number = number++;
  }
  return entry.ops.at(instruction - first);
}

}  // namespace gridstride::device
