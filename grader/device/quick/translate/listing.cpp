#include <algorithm>
#include <numeric>
#include <utility>

#include "base/target.h"
#include "device/engine/step_counts.h"
#include "device/quick/translate/passes.h"

namespace gridstride::device::quick {
namespace {

constexpr std::size_t kMostInlinedSteps = 20'000;

// One call whose steps are being listed.
struct Instance {
  const Routine& routine;
  const Site& site;
  const Instance* caller = nullptr;
  const meaning::Call* call = nullptr;
  Value variables = 0;     // of its plane 0
  std::size_t labels = 0;  // of its step 0; one more than it has steps
  std::uint64_t localBytes = 0;
  std::unordered_map<Reg, std::uint32_t> constants;

  bool runs(const ptx::Function& function) const {
    return routine.function == &function || (caller != nullptr && caller->runs(function));
  }
};

// Until finish(), a block's `next` and `taken` are labels.
class Lister {
 public:
  explicit Lister(const Kernel& kernel) : program_(*kernel.program) {
    graph_.blocks.emplace_back();
    startBlock(newLabels(1));
    Instance instance{program_.routine(*kernel.function), program_.sites().front()};
    list(instance);
  }

  Graph finish();

 private:
  BasicBlock& block() { return graph_.blocks.back(); }

  std::size_t newLabels(std::size_t count) {
    blockOfLabel_.resize(blockOfLabel_.size() + count);
    return blockOfLabel_.size() - count;
  }
  void startBlock(std::size_t label) {
    if (!std::exchange(ended_, false)) block().next = label;
    blockOfLabel_[label] = graph_.blocks.size();
    graph_.blocks.emplace_back();
  }
  void end(Ending ending, std::size_t next = 0) {
    block().ending = ending;
    block().next = next;
    ended_ = true;
  }

  Node& add(Node node) {
    node.position = graph_.nodes.size();
    return *block().nodes.emplace_back(&graph_.nodes.emplace_back(std::move(node)));
  }
  Value read(const Instance& instance, Reg reg);
  std::vector<Value> read(const Instance& instance, const std::vector<Reg>& regs);
  static std::vector<Value> written(const Instance& instance, std::vector<Reg> regs) {
    for (Reg& reg : regs) reg += instance.variables;
    return regs;
  }
  void pass(const Instance& to, const std::vector<Planes>& targets, const Instance& from,
            const std::vector<Planes>& sources);

  void list(Instance& instance);
  void enter(Instance& instance);
  void listStep(const Instance& instance, Pc pc);
  void listJump(const Instance& instance, Pc pc);
  void listCall(const Instance& caller, const Site& site, const meaning::Call& call);
  void listTransfer(const Instance& instance, const Site& site, const Meaning& meaning);
  void listCollective(const Instance& instance, const Meaning& meaning);
  void listWholeWarp(const Instance& instance, const Meaning& meaning);
  bool listValues(const Instance& instance, const Meaning& meaning);

  Program& program_;
  Graph graph_;
  std::vector<BlockId> blockOfLabel_;
  bool ended_ = false;
  std::size_t steps_ = 0;
};

Value Lister::read(const Instance& instance, Reg reg) {
  const auto constant = instance.constants.find(reg);
  if (constant == instance.constants.end()) return instance.variables + reg;
  return add({.kind = Node::Kind::Constant,
              .out = {graph_.newValues(1)},
              .number = constant->second})
      .out[0];
}

std::vector<Value> Lister::read(const Instance& instance, const std::vector<Reg>& regs) {
  std::vector<Value> values;
  values.reserve(regs.size());
  for (const Reg reg : regs) values.push_back(read(instance, reg));
  return values;
}

void Lister::pass(const Instance& to, const std::vector<Planes>& targets, const Instance& from,
                  const std::vector<Planes>& sources) {
  Node move;
  for (std::size_t k = 0; k < std::min(targets.size(), sources.size()); ++k) {
    for (Reg plane = 0; plane < std::min(targets[k].count, sources[k].count); ++plane) {
      move.in.push_back(read(from, sources[k].first + plane));
      move.out.push_back(to.variables + targets[k].first + plane);
    }
  }
  add(std::move(move));
}

void Lister::enter(Instance& instance) {
  const Routine& routine = instance.routine;
  steps_ += routine.steps.size();
  instance.localBytes += routine.localBytes;
  if (steps_ > kMostInlinedSteps || instance.localBytes > kTarget.localPerThread) throw TooLarge{};
  block().cost += stepsToClear(routine);
  instance.labels = newLabels(routine.steps.size() + 1);
  instance.variables = graph_.newValues(routine.masks.size());
  std::vector<Value> all(routine.masks.size());
  std::iota(all.begin(), all.end(), instance.variables);
  add({.kind = Node::Kind::Undefined, .out = std::move(all)});

  for (const auto& [reg, bits] : routine.constants) {
    if (routine.masks[reg].undefined == 0) instance.constants[reg] = bits;
  }
  for (const LocalVariable& variable : routine.locals) {
    const std::uint32_t number = graph_.locals.size();
    const std::uint32_t low = instance.constants[variable.address] =
        (1U << 31) + variable.offset % 256;
    const std::uint64_t high = instance.constants[variable.address + 1] =
        Local::kFirstHighWord + number;
    graph_.locals.push_back({high << 32 | low, variable.size,
                             add({.kind = Node::Kind::Enter, .number = number}).position});
  }
}

void Lister::list(Instance& instance) {
  const Routine& routine = instance.routine;
  const std::uint32_t firstLocal = graph_.locals.size();
  enter(instance);
  if (instance.caller != nullptr) {
    pass(instance, routine.parameters, *instance.caller, instance.call->arguments);
  }
  std::vector<bool> isTarget(routine.steps.size());
  for (Pc pc = 0; pc < routine.steps.size(); ++pc) {
    if (!std::holds_alternative<meaning::Jump>(routine.meanings[pc])) continue;
    isTarget[routine.steps[pc]->successors(pc).front()] = true;
  }
  for (Pc pc = 0; pc < routine.steps.size(); ++pc) {
    if (ended_ || isTarget[pc]) startBlock(instance.labels + pc);
    listStep(instance, pc);
  }
  startBlock(instance.labels + routine.steps.size());
  if (instance.caller == nullptr) return end(Ending::GiveUp);
  for (std::uint32_t number = firstLocal; number < firstLocal + routine.locals.size(); ++number) {
    graph_.locals[number].leave = add({.kind = Node::Kind::Leave, .number = number}).position;
  }
}

void Lister::listStep(const Instance& instance, Pc pc) {
  const Step& step = *instance.routine.steps[pc];
  const Meaning& meaning = instance.routine.meanings[pc];
  const Site& site = step.site != nullptr ? *step.site : instance.site;
  block().steps.push_back({&step, &site});
  block().cost += 1 + step.tensor.steps();
  if (std::holds_alternative<meaning::Jump>(meaning)) return listJump(instance, pc);
  if (step.guard != kNoReg) return end(Ending::GiveUp);

  if (const auto* call = std::get_if<meaning::Call>(&meaning)) {
    listCall(instance, site, *call);
  } else if (std::holds_alternative<meaning::Return>(meaning)) {
    pass(*instance.caller, instance.call->results, instance, instance.routine.results);
    end(Ending::Jump, instance.labels + instance.routine.steps.size());
  } else if (std::holds_alternative<meaning::Exit>(meaning)) {
    end(Ending::Exit);
  } else if (const auto* barrier = std::get_if<meaning::Barrier>(&meaning)) {
    for (const Reg operand : {barrier->number, barrier->threads}) {
      add({.kind = Node::Kind::Clear, .in = {read(instance, operand)}, .number = ~0U});
    }
    end(Ending::Barrier, instance.labels + pc + 1);
  } else if (std::holds_alternative<meaning::Transfer>(meaning)) {
    listTransfer(instance, site, meaning);
  } else if (std::holds_alternative<meaning::Collective>(meaning)) {
    listCollective(instance, meaning);
  } else if (std::holds_alternative<meaning::WholeWarp>(meaning)) {
    listWholeWarp(instance, meaning);
  } else if (const auto* texels = std::get_if<meaning::Texels>(&meaning)) {
    add({.kind = Node::Kind::Texels,
         .in = read(instance, texels->inputs),
         .out = written(instance, texels->outputs),
         .meaning = &meaning,
         .site = &site});
  } else if (const auto* aligned = std::get_if<meaning::Aligned>(&meaning)) {
    add({.kind = Node::Kind::Clear, .in = {read(instance, aligned->low)}, .number = 7});
  } else if (std::holds_alternative<meaning::CommitCopies>(meaning)) {
    add({.kind = Node::Kind::CommitCopies});
  } else if (const auto* wait = std::get_if<meaning::AwaitCopies>(&meaning)) {
    add({.kind = Node::Kind::AwaitCopies, .number = wait->newest});
  } else if (!std::holds_alternative<meaning::Nothing>(meaning) && !listValues(instance, meaning)) {
    end(Ending::GiveUp);
  }
}

void Lister::listJump(const Instance& instance, Pc pc) {
  const Step& step = *instance.routine.steps[pc];
  const std::size_t target = instance.labels + step.successors(pc).front();
  if (step.guard == kNoReg) return end(Ending::Jump, target);
  add({.kind = Node::Kind::Test, .in = {read(instance, step.guard)}});
  block().taken = target;
  block().flip = step.guardFlip;
  end(Ending::Branch, instance.labels + pc + 1);
}

void Lister::listCall(const Instance& caller, const Site& site, const meaning::Call& call) {
  if (caller.runs(*call.function)) return end(Ending::GiveUp);
  Instance callee{program_.routine(*call.function), site, &caller, &call};
  callee.localBytes = caller.localBytes;
  list(callee);
}

void Lister::listTransfer(const Instance& instance, const Site& site, const Meaning& meaning) {
  const auto& transfer = std::get<meaning::Transfer>(meaning);
  const Pointer& pointer = transfer.pointer;
  Node node{.kind = Node::Kind::Access,
            .in = {read(instance, pointer.base)},
            .out = written(instance, transfer.loaded),
            .meaning = &meaning,
            .offset = pointer.offset + (pointer.shared ? bitsOf(kSharedBegin) : 0),
            .scales = {{}},
            .site = &site};
  if (!pointer.shared) {
    node.in.push_back(read(instance, pointer.base + 1));
    node.scales.push_back({std::uint64_t{1} << 32});
  }
  for (const Reg reg : transfer.stored) node.in.push_back(read(instance, reg));
  if (transfer.copied != kNoReg) node.in.push_back(read(instance, transfer.copied));
  add(std::move(node));
}

void Lister::listCollective(const Instance& instance, const Meaning& meaning) {
  const auto& [members, exchange] = std::get<meaning::Collective>(meaning);
  add({.kind = Node::Kind::Converged, .in = {read(instance, members)}});
  if (exchange.compute == nullptr) return;
  std::vector<Value> outputs = written(instance, exchange.outputs);
  const Value sound = outputs.emplace_back(graph_.newValues(1));
  add({.kind = Node::Kind::Exchange,
       .in = read(instance, exchange.inputs),
       .out = std::move(outputs),
       .number = exchange.flags,
       .meaning = &meaning});
  add({.kind = Node::Kind::Require, .in = {sound}});
}

void Lister::listWholeWarp(const Instance& instance, const Meaning& meaning) {
  const meaning::Compute& exchange = std::get<meaning::WholeWarp>(meaning).exchange;
  add({.kind = Node::Kind::Whole});
  if (exchange.compute == nullptr) return;
  add({.kind = Node::Kind::Exchange,
       .in = read(instance, exchange.inputs),
       .out = written(instance, exchange.outputs),
       .number = exchange.flags,
       .meaning = &meaning});
}

// False unless the step only sets registers.
bool Lister::listValues(const Instance& instance, const Meaning& meaning) {
  if (const auto* move = std::get_if<meaning::Move>(&meaning)) {
    pass(instance, {{move->to, move->planes}}, instance, {{move->from, move->planes}});
  } else if (const auto* compute = std::get_if<meaning::Compute>(&meaning)) {
    add({.kind = Node::Kind::Compute,
         .in = read(instance, compute->inputs),
         .out = written(instance, compute->outputs),
         .number = compute->flags,
         .meaning = &meaning});
  } else if (const auto* test = std::get_if<meaning::SpaceTest>(&meaning)) {
    add({.kind = Node::Kind::SpaceTest,
         .in = read(instance, {test->from, test->from + 1}),
         .out = {instance.variables + test->to},
         .number = test->shared});
  } else if (const auto* given = std::get_if<meaning::Given>(&meaning)) {
    add({.kind = Node::Kind::Given, .out = {instance.variables + given->to}, .meaning = &meaning});
  } else if (const auto* argument = std::get_if<meaning::Argument>(&meaning)) {
    for (std::uint32_t word = 0; word * 4 < argument->bytes.size(); ++word) {
      add({.kind = Node::Kind::Argument,
           .out = {instance.variables + argument->to + word},
           .number = word,
           .meaning = &meaning});
    }
  } else {
    return false;
  }
  return true;
}

// How many ways lead into each block. None do into one that cannot be reached.
std::vector<unsigned> waysInto(const std::vector<BasicBlock>& blocks) {
  std::vector<unsigned> ways(blocks.size());
  ways[kLaunchBlock] = 1;
  for (std::vector work = {kLaunchBlock}; !work.empty();) {
    const BasicBlock& block = blocks[work.back()];
    work.pop_back();
    for (const BlockId next : block.successors()) {
      if (ways[next]++ == 0) work.push_back(next);
    }
  }
  return ways;
}

void append(BasicBlock& block, BasicBlock rest) {
  block.nodes.insert(block.nodes.end(), rest.nodes.begin(), rest.nodes.end());
  block.steps.insert(block.steps.end(), rest.steps.begin(), rest.steps.end());
  block.cost += rest.cost;
  block.ending = rest.ending;
  block.next = rest.next;
  block.taken = rest.taken;
  block.flip = rest.flip;
}

// Drops the blocks that cannot be reached, and joins those that only follow one another.
Graph Lister::finish() {
  std::vector<BasicBlock> all = std::exchange(graph_.blocks, {});
  for (BasicBlock& block : all) {
    block.next = blockOfLabel_[block.next];
    block.taken = blockOfLabel_[block.taken];
  }
  const std::vector<unsigned> ways = waysInto(all);
  std::vector<BlockId> numbers(all.size());
  for (BlockId old = 0; old < all.size(); ++old) {
    if (ways[old] == 0) continue;
    if (old > kWarpBlock && ways[old] == 1 && block().ending == Ending::Jump &&
        block().next == old) {
      append(block(), std::move(all[old]));
      continue;
    }
    numbers[old] = graph_.blocks.size();
    graph_.blocks.push_back(std::move(all[old]));
  }
  for (BlockId id = 0; id < graph_.blocks.size(); ++id) {
    BasicBlock& block = graph_.blocks[id];
    block.next = numbers[block.next];
    block.taken = numbers[block.taken];
    for (const BlockId next : block.successors()) graph_.blocks[next].predecessors.push_back(id);
  }
  return std::move(graph_);
}

}  // namespace

Graph listingOf(const Kernel& kernel) { return Lister(kernel).finish(); }

}  // namespace gridstride::device::quick
