// An address is nearly always a pointer plus a few 32-bit indices, each times a constant. Kept in
// that form it needs no 64-bit arithmetic in any lane but one.
#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "device/quick/code.h"
#include "device/quick/translate/passes.h"

namespace gridstride::device::quick {
namespace {

constexpr int kDeepestSum = 6;

// A sum, modulo 2^64. No term is ever dropped, since an undefined one spoils the address.
class LinearSum {
 public:
  explicit LinearSum(const Graph& graph) : graph_(graph) {}

  void addWord(Value value, Scale scale) {
    if (const auto bits = constantOf(value)) {
      offset += extended(*bits, scale.isSigned) * scale.factor;
      return;
    }
    values.push_back(value);
    scales.push_back(scale);
  }

  void addPair(Value low, Value high, std::uint64_t factor, int depth) {
    const Node& maker = graph_.makerOf(high);
    if (maker.kind == Node::Kind::Compute) {
      const std::string& name = maker.computation().spelling;
      if (name == "shr.s32" && maker.in[0] == low && constantOf(maker.in[1]) == 31) {
        return addWord(low, {factor, true});
      }
      if (depth > 0 && maker.out == std::vector{low, high} && addParts(maker, factor, depth - 1)) {
        return;
      }
    }
    addWord(low, {factor});
    addWord(high, {factor << 32});
  }

  std::size_t varyingTerms() const {
    return std::ranges::count_if(
        values, [&](Value value) { return graph_.makerOf(value).block != kLaunchBlock; });
  }

  std::uint64_t offset = 0;
  std::vector<Value> values;
  std::vector<Scale> scales;

 private:
  static std::uint64_t extended(std::uint32_t bits, bool isSigned) {
    return isSigned ? static_cast<std::uint64_t>(static_cast<std::int32_t>(bits)) : bits;
  }

  std::optional<std::uint32_t> constantOf(Value value) const {
    const Node& maker = graph_.makerOf(value);
    return maker.kind == Node::Kind::Constant ? std::optional(maker.number) : std::nullopt;
  }

  // False unless the node's 64-bit result is linear in its inputs.
  bool addParts(const Node& node, std::uint64_t factor, int depth) {
    const std::string_view name = node.computation().spelling;
    const std::vector<Value>& in = node.in;
    const auto is = [&](std::string_view opcode) {
      return name == std::string(opcode) + ".s64" || name == std::string(opcode) + ".u64";
    };
    if (is("add") || is("sub")) {
      addPair(in[0], in[1], factor, depth);
      addPair(in[2], in[3], is("add") ? factor : 0 - factor, depth);
    } else if (name == "shl.b64" && constantOf(in[2]).value_or(64) < 64) {
      addPair(in[0], in[1], factor << *constantOf(in[2]), depth);
    } else if (is("mul.lo") && constantOf(in[2]) && constantOf(in[3])) {
      const std::uint64_t by = *constantOf(in[2]) | std::uint64_t{*constantOf(in[3])} << 32;
      addPair(in[0], in[1], factor * by, depth);
    } else if ((name == "mul.wide.s32" || name == "mul.wide.u32") && constantOf(in[1])) {
      const bool isSigned = name.ends_with("s32");
      addWord(in[0], {factor * extended(*constantOf(in[1]), isSigned), isSigned});
    } else {
      return false;
    }
    return true;
  }

  const Graph& graph_;
};

// With no depth, it is the address's own two planes.
LinearSum addressOf(const Node& access, const Graph& graph) {
  for (int depth = kDeepestSum;; --depth) {
    LinearSum sum(graph);
    if (access.scales.size() == 1) {
      sum.addWord(access.in[0], access.scales[0]);
    } else {
      sum.addPair(access.in[0], access.in[1], 1, depth);
    }
    if (sum.varyingTerms() <= kMostTerms) return sum;
  }
}

}  // namespace

void formAddresses(Graph& graph) {
  for (const BasicBlock& block : graph.blocks) {
    for (Node* node : block.nodes) {
      if (node->kind != Node::Kind::Access) continue;
      LinearSum sum = addressOf(*node, graph);
      sum.values.insert(sum.values.end(), node->in.begin() + node->scales.size(), node->in.end());
      node->in = std::move(sum.values);
      node->scales = std::move(sum.scales);
      node->offset += sum.offset;
    }
  }
}

void markRewrittenLoads(Graph& graph) {
  for (const BasicBlock& block : graph.blocks) {
    std::map<std::pair<std::uint64_t, std::vector<Value>>, std::vector<Node*>> loads;
    for (Node* node : block.nodes) {
      if (node->kind != Node::Kind::Access || node->transfer().copied != kNoReg) continue;
      auto& same =
          loads[{node->offset, {node->in.begin(), node->in.begin() + node->scales.size()}}];
      const AccessKind kind = node->transfer().kind;
      if (kind == AccessKind::Read) same.push_back(node);
      // Threads may all store one same value, which does not make their loads safe.
      if (kind != AccessKind::Write || graph.makerOf(node->in.back()).block == kLaunchBlock)
        continue;
      for (Node* load : std::exchange(same, {})) {
        load->rewritten =
            load->scales == node->scales && load->transfer().bytes == node->transfer().bytes;
      }
    }
  }
}

}  // namespace gridstride::device::quick
