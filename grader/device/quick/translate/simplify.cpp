#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "device/quick/translate/passes.h"

namespace gridstride::device::quick {
namespace {

// x >> 31, which is the high word of x as a 64-bit integer.
const Meaning& signOfWord() {
  static const Meaning kSign = [] {
    const ptx::Instruction shift{"shr", {"s32"}, std::vector<ptx::Operand>(3)};
    const ops::Operation operation = ops::findOperation(shift).value();
    return meaning::Compute{operation.compute, operation.flags, shift.spelling(), {}, {}, {1, 1}};
  }();
  return kSign;
}

class Simplifier {
 public:
  explicit Simplifier(Graph& graph) : graph_(graph) {}

  // False if nothing was left to do.
  bool pass() {
    const std::size_t known = same_.size();
    for (BasicBlock& block : graph_.blocks) {
      seen_.clear();
      std::vector<Node*> dropped;
      // New constants join the first block meanwhile.
      for (Node* node : std::vector(block.nodes)) {
        for (Value& input : node->in) input = resolved(input);
        if (isReplaced(*node, block)) dropped.push_back(node);
      }
      std::ranges::sort(dropped);
      std::erase_if(block.nodes,
                    [&](Node* node) { return std::ranges::binary_search(dropped, node); });
    }
    return same_.size() != known;
  }

 private:
  Value resolved(Value value) const {
    for (auto found = same_.find(value); found != same_.end(); found = same_.find(value)) {
      value = found->second;
    }
    return value;
  }

  bool replace(const Node& node, const std::vector<Value>& values) {
    for (std::size_t k = 0; k < node.out.size(); ++k) same_[node.out[k]] = values[k];
    return true;
  }

  bool isReplaced(Node& node, BasicBlock& block) {
    if (node.kind == Node::Kind::Phi) return choosesNothing(node);
    if (node.kind == Node::Kind::Test) skipNegations(node, block);
    if (node.kind == Node::Kind::Clear) {
      const Node& maker = graph_.makerOf(node.in[0]);
      return maker.kind == Node::Kind::Constant && (maker.number & node.number) == 0;
    }
    if (isField(node)) skipPacking(node);
    if (node.kind == Node::Kind::Compute && (isFolded(node) || onlyResizes(node))) return true;
    return node.isMovable() && isRepeated(node);
  }

  bool choosesNothing(const Node& phi) {
    std::vector<Value> others = phi.in;
    std::erase(others, phi.out[0]);
    return std::ranges::count(others, others.at(0)) == std::ssize(others) && replace(phi, others);
  }

  void skipNegations(Node& test, BasicBlock& block) const {
    for (;;) {
      const Node& maker = graph_.makerOf(test.in[0]);
      if (maker.kind != Node::Kind::Compute || maker.computation().spelling != "not.pred") return;
      test.in[0] = resolved(maker.in[0]);
      block.flip = ~block.flip;
    }
  }

  static bool isField(const Node& node) {
    return node.kind == Node::Kind::Compute && node.computation().spelling == "field";
  }

  // A struct of bytes or halves is passed in words whose other bits nothing sets. A field is taken
  // from where it came from, so that nothing uses such a word.
  void skipPacking(Node& take) const {
    auto taken = std::bit_cast<Field>(take.number);
    while (taken.rest != Field::Rest::Keep && isField(graph_.makerOf(take.in[1]))) {
      const Node& put = graph_.makerOf(take.in[1]);
      const auto field = std::bit_cast<Field>(put.number);
      const bool same = field.toBit == taken.fromBit && field.width == taken.width;
      const bool apart =
          field.toBit >= taken.fromBit + taken.width || taken.fromBit >= field.toBit + field.width;
      if (field.rest != Field::Rest::Keep || (!same && !apart)) break;
      take.in.assign(2, resolved(put.in[same ? 1 : 0]));
      if (same) taken.fromBit = field.fromBit;
    }
    take.number = std::bit_cast<std::uint32_t>(taken);
  }

  bool isFolded(const Node& node) {
    std::vector<Plane> inputs;
    for (const Value input : node.in) {
      const Node& maker = graph_.makerOf(input);
      if (maker.kind != Node::Kind::Constant) return false;
      inputs.push_back(broadcast(maker.number));
    }
    const meaning::Compute& computation = node.computation();
    std::vector<const Plane*> starts;
    starts.reserve(computation.widths.size());
    const Plane* next = inputs.data();
    for (const unsigned width : computation.widths)
      starts.push_back(std::exchange(next, next + width));
    std::vector<Plane> outputs(node.out.size());
    computation.compute(starts.data(), outputs.data(), laneBit(0), node.number);
    std::vector<Value> values;
    values.reserve(outputs.size());
    for (const Plane& output : outputs) values.push_back(graph_.constant(output.lane[0]));
    return replace(node, values);
  }

  // Conversions between 32 and 64 bits keep their low word.
  bool onlyResizes(Node& node) {
    const std::string& name = node.computation().spelling;
    if (name == "cvt.u32.u64" || name == "cvt.s32.s64") return replace(node, {node.in[0]});
    if (name == "cvt.u64.u32") return replace(node, {node.in[0], graph_.constant(0)});
    if (name != "cvt.s64.s32") return false;
    same_[node.out[0]] = node.in[0];
    node.out = {node.out[1]};
    node.in.push_back(graph_.constant(31));
    node.meaning = &signOfWord();
    node.number = node.computation().flags;
    return false;
  }

  bool isRepeated(const Node& node) {
    Key key{0, node.number, node.out.size(), node.in};
    if (node.kind == Node::Kind::Compute) {
      std::get<0>(key) = reinterpret_cast<std::uintptr_t>(node.computation().compute);
    }
    const auto [earlier, added] = seen_.try_emplace(std::move(key), &node);
    return !added && replace(node, earlier->second->out);
  }

  using Key = std::tuple<std::uintptr_t, std::uint32_t, std::size_t, std::vector<Value>>;

  Graph& graph_;
  std::unordered_map<Value, Value> same_;
  std::map<Key, const Node*> seen_;  // in this block
};

}  // namespace

void simplify(Graph& graph) {
  for (Simplifier simplifier(graph); simplifier.pass();) {
  }
}

void removeUnused(Graph& graph) {
  std::vector<bool> used(graph.makers.size());
  std::vector<const Node*> work;
  for (const BasicBlock& block : graph.blocks) {
    for (const Node* node : block.nodes) {
      if (!node->isPure()) work.push_back(node);
    }
  }
  while (!work.empty()) {
    const Node* node = work.back();
    work.pop_back();
    for (const Value input : node->in) {
      if (!used[input]) work.push_back(&graph.makerOf(input));
      used[input] = true;
    }
  }
  for (BasicBlock& block : graph.blocks) {
    std::erase_if(block.nodes, [&](Node* node) {
      if (std::ranges::any_of(node->out, [&](Value value) { return used[value]; })) return false;
      if (node->kind == Node::Kind::Access) node->out.clear();
      if (node->kind == Node::Kind::Constant) graph.constants.erase(node->number);
      return node->isPure();
    });
  }
}

void pairInputs(Graph& graph) {
  for (BlockId id = 0; id < graph.blocks.size(); ++id) {
    std::vector<Node*> nodes;
    for (Node* node : graph.blocks[id].nodes) {
      if (node->kind == Node::Kind::Compute || node->kind == Node::Kind::Exchange) {
        Value* in = node->in.data();
        for (const unsigned width : node->computation().widths) {
          if (width == 2 && (in[1] != in[0] + 1 || graph.makers[in[0]] != graph.makers[in[1]])) {
            nodes.push_back(&graph.make(id, {.kind = Node::Kind::Pair, .in = {in[0], in[1]}}, 2));
            std::ranges::copy(nodes.back()->out, in);
          }
          in += width;
        }
      }
      nodes.push_back(node);
    }
    graph.blocks[id].nodes = std::move(nodes);
  }
}

}  // namespace gridstride::device::quick
