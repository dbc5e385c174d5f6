#include "device/engine/data_flow.h"

#include <algorithm>

#include "device/engine/decoder.h"

namespace gridstride::device {
namespace {

using Names = std::vector<std::string>;

// A value that spreads further is taken to escape, which keeps the work in proportion to the code.
constexpr std::size_t kMostHolders = 256;

constexpr std::size_t kLongestCondition = 32;  // in instructions

void addNames(const ptx::Operand& operand, Names& names) {
  if (!operand.name.empty()) names.push_back(operand.name);
  for (const ptx::Operand& element : operand.elements) addNames(element, names);
}

bool setsFirstOperand(const ptx::Instruction& instruction) {
  if (instruction.operands.empty() || transfersControl(instruction)) return false;
  const ptx::Operand::Kind kind = instruction.operands[0].kind;
  if (instruction.opcode == "call") return calleeOf(instruction) != instruction.operands.data();
  if (instruction.opcode == "sust") return false;
  if (instruction.opcode.starts_with("bar")) return instruction.has("red");
  return kind != ptx::Operand::Kind::Address && instruction.opcode != "nanosleep" &&
         instruction.opcode != "cp";
}

Names outputsOf(const ptx::Instruction& instruction) {
  Names names;
  if (setsFirstOperand(instruction)) addNames(instruction.operands[0], names);
  if (std::string own = ownVariableOf(instruction); instruction.opcode == "st" && !own.empty()) {
    names.push_back(std::move(own));
  }
  return names;
}

Names inputsOf(const ptx::Instruction& instruction) {
  Names names;
  if (instruction.guard) addNames(*instruction.guard, names);
  std::string own = ownVariableOf(instruction);
  const std::size_t first = setsFirstOperand(instruction) || !own.empty() ? 1 : 0;
  if (instruction.opcode == "ld" && !own.empty()) return {std::move(own)};
  for (std::size_t k = first; k < instruction.operands.size(); ++k) {
    addNames(instruction.operands[k], names);
  }
  return names;
}

// Null unless it reaches memory.
const ptx::Operand* addressIn(const ptx::Instruction& instruction) {
  const auto found =
      std::ranges::find(instruction.operands, ptx::Operand::Kind::Address, &ptx::Operand::kind);
  return found == instruction.operands.end() ? nullptr : &*found;
}

bool onlyMoves(const ptx::Instruction& instruction) {
  return instruction.opcode == "mov" || !ownVariableOf(instruction).empty();
}

}  // namespace

DataFlow::DataFlow(CallGraph& calls, const ptx::Function& function)
    : calls_(calls), function_(function) {
  for (std::size_t k = 0; k < function.body.size(); ++k) {
    for (const std::string& name : inputsOf(function.body[k])) readers_[name].push_back(k);
    for (const std::string& name : outputsOf(function.body[k])) writers_[name].push_back(k);
    for (const std::size_t next : successorsOf(k)) {
      if (next > k) continue;
      std::erase_if(loops_, [&](const Loop& loop) { return loop.first == next; });
      loops_.push_back({next, k});
    }
  }
}

std::size_t DataFlow::indexOf(const ptx::Instruction& instruction) const {
  return &instruction - function_.body.data();
}

// Loops are listed by their ends, so an inner one comes before those round it.
std::optional<DataFlow::Loop> DataFlow::loopOf(std::size_t index) const {
  const auto found = std::ranges::find_if(loops_, [&](const Loop& l) { return l.holds(index); });
  return found == loops_.end() ? std::nullopt : std::optional(*found);
}

// The body's size stands for the function's end.
std::vector<std::size_t> DataFlow::successorsOf(std::size_t index) const {
  const ptx::Instruction& instruction = function_.body[index];
  std::vector<std::size_t> next;
  if (!transfersControl(instruction) || instruction.guard) next.push_back(index + 1);
  if (!transfersControl(instruction)) return next;
  const auto label = instruction.operands.empty()
                         ? function_.labels.end()
                         : function_.labels.find(instruction.operands[0].name);
  next.push_back(label != function_.labels.end() ? label->second : function_.body.size());
  return next;
}

// Notes what `user` does with the value. True if its outputs then hold something of it.
bool DataFlow::passesOn(std::size_t user, const std::string& holder, Uses& uses) const {
  const ptx::Instruction& instruction = function_.body[user];
  if (transfersControl(instruction)) {
    uses.branches.push_back(user);
    return false;
  }
  if (onlyMoves(instruction)) return true;
  const ptx::Operand *address = addressIn(instruction), *callee = calleeOf(instruction);
  const bool addresses = address != nullptr && address->name == holder;
  const Deeds deeds = calls_.deedsOf(instruction);
  uses.calledThrough |= callee != nullptr && callee->name == holder;
  uses.feedsAtomic |= deeds.atomic;
  uses.feedsCompareAndSwap |= deeds.compareAndSwap && !addresses;
  uses.escapes |= addresses || (deeds.store && !deeds.atomic);
  return !deeds.atomic && !addresses;
}

Uses DataFlow::usesOf(const ptx::Instruction& source) const {
  Uses uses;
  for (Names work = outputsOf(source); !work.empty();) {
    const std::string holder = std::move(work.back());
    work.pop_back();
    if (uses.holders.size() == kMostHolders) uses.escapes = true;
    if (uses.holders.size() == kMostHolders || !uses.holders.insert(holder).second) continue;
    const auto readers = readers_.find(holder);
    if (readers == readers_.end()) continue;
    for (const std::size_t user : readers->second) {
      // -G works out `a && b` by jumping over what sets the result from b.
      for (std::size_t k = user + 1;
           k < std::min(successorsOf(user).back(), user + kLongestCondition); ++k) {
        const ptx::Instruction& skipped = function_.body[k];
        if (skipped.opcode == "mov" && skipped.has("pred"))
          work.push_back(skipped.operands.at(0).name);
      }
      if (!passesOn(user, holder, uses)) continue;
      for (std::string& name : outputsOf(function_.body[user])) work.push_back(std::move(name));
    }
  }
  return uses;
}

// From the branch there is a way to an atomic, and one that ends, or loads again, with none.
bool DataFlow::guardsAnAtomic(std::size_t branch, std::size_t load) const {
  bool reaches = false, avoids = false;
  std::vector<bool> seen(function_.body.size() + 1);
  for (std::vector work = {branch}; !work.empty() && !(reaches && avoids);) {
    const std::size_t at = work.back();
    work.pop_back();
    if (seen[at]) continue;
    seen[at] = true;
    if (at == load || at == function_.body.size()) {
      avoids = true;
    } else if (calls_.deedsOf(function_.body[at]).atomic) {
      reaches = true;
    } else {
      for (const std::size_t next : successorsOf(at)) work.push_back(next);
    }
  }
  return reaches && avoids;
}

// What a compare-and-swap accepts was the word's value, so it may be used further.
bool DataFlow::onlyServesAnAtomic(const ptx::Instruction& load) const {
  const Uses uses = usesOf(load);
  if (uses.feedsCompareAndSwap || uses.escapes) return uses.feedsCompareAndSwap;
  return uses.feedsAtomic || std::ranges::any_of(uses.branches, [&](std::size_t branch) {
           return guardsAnAtomic(branch, indexOf(load));
         });
}

bool DataFlow::endsItsLoop(const ptx::Instruction& source) const {
  const std::optional<Loop> loop = loopOf(indexOf(source));
  const auto leaves = [&](std::size_t next) {
    // -G follows a guarded jump with a plain one.
    if (loop->holds(next) && function_.body[next].opcode == "bra") next = successorsOf(next).back();
    return !loop->holds(next);
  };
  return loop && std::ranges::any_of(usesOf(source).branches, [&](std::size_t branch) {
           return loop->holds(branch) && std::ranges::any_of(successorsOf(branch), leaves);
         });
}

// A register that is also set before the loop carries something from one lap to the next.
bool DataFlow::isAwaited(const ptx::Instruction& source) const {
  const std::optional<Loop> loop = loopOf(indexOf(source));
  if (!loop || !endsItsLoop(source)) return false;
  const Uses uses = usesOf(source);
  for (std::size_t k = loop->first; k <= loop->last; ++k) {
    if (k != indexOf(source) && calls_.deedsOf(function_.body[k]).store) return false;
    for (const std::string& name : outputsOf(function_.body[k])) {
      if (!uses.holders.contains(name) && writers_.at(name).front() < loop->first) return false;
    }
  }
  return true;
}

std::vector<const ptx::Instruction*> DataFlow::usersOf(const ptx::Instruction& source) const {
  std::vector<const ptx::Instruction*> users;
  std::set<std::string> seen;
  for (Names work = outputsOf(source); !work.empty();) {
    const auto readers = readers_.find(work.back());
    work.pop_back();
    if (readers == readers_.end() || !seen.insert(readers->first).second) continue;
    for (const std::size_t user : readers->second) {
      const ptx::Instruction& instruction = function_.body[user];
      if (!onlyMoves(instruction)) {
        users.push_back(&instruction);
        continue;
      }
      for (std::string& name : outputsOf(instruction)) work.push_back(std::move(name));
    }
  }
  return users;
}

// Code that works with whichever lanes are there counts them, or looks for the first.
bool DataFlow::isTrustedAsMask(const ptx::Instruction& source) const {
  const std::vector<const ptx::Instruction*> users = usersOf(source);
  return !users.empty() && std::ranges::all_of(users, [&](const ptx::Instruction* user) {
    return calls_.deedsOf(*user).countsOnLanes;
  });
}

const ptx::Variable* DataFlow::parameterBehind(const ptx::Instruction& access) const {
  const ptx::Operand* address = addressIn(access);
  std::set<std::string> seen;
  for (Names work = {address != nullptr ? address->name : ""}; !work.empty();) {
    const std::string name = std::move(work.back());
    work.pop_back();
    const auto parameter = std::ranges::find(function_.parameters, name, &ptx::Variable::name);
    if (parameter != function_.parameters.end() && parameter->debugType.pointer) return &*parameter;
    const auto writers = writers_.find(name);
    if (writers == writers_.end() || !seen.insert(name).second) continue;
    for (const std::size_t writer : writers->second) {
      const ptx::Instruction& instruction = function_.body[writer];
      if (!onlyMoves(instruction) && instruction.opcode != "add" && instruction.opcode != "cvta") {
        continue;
      }
      for (std::string& input : inputsOf(instruction)) work.push_back(std::move(input));
    }
  }
  return nullptr;
}

const ptx::Instruction* DataFlow::writerOf(const std::string& name) const {
  const auto writers = writers_.find(name);
  if (writers == writers_.end() || writers->second.size() != 1) return nullptr;
  const ptx::Instruction& writer = function_.body[writers->second[0]];
  return writer.guard ? nullptr : &writer;
}

const ptx::Instruction* DataFlow::makerOf(const ptx::Operand& operand) const {
  const ptx::Instruction* maker = writerOf(operand.name);
  for (std::size_t moves = 0; maker != nullptr && moves < kMostHolders; ++moves) {
    if (maker->opcode != "mov" || maker->operands.size() != 2 || maker->operands[1].name.empty() ||
        !maker->operands[0].elements.empty()) {
      return maker;
    }
    maker = writerOf(maker->operands[1].name);
  }
  return nullptr;
}

bool DataFlow::isInALoop(const ptx::Instruction& instruction) const {
  return loopOf(indexOf(instruction)).has_value();
}

bool DataFlow::shareALoop(const ptx::Instruction& a, const ptx::Instruction& b) const {
  return loopOf(indexOf(a)) == loopOf(indexOf(b));
}

}  // namespace gridstride::device
