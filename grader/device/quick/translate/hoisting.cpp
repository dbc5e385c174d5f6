// A pure operation is harmless on any bits, so it may run where the source would not have run it.
#include <algorithm>

#include "device/quick/translate/passes.h"

namespace gridstride::device::quick {
namespace {

// Blocks that are entered only through the first, and that only from the end of `before`.
struct LoopSpan {
  BlockId before, first, last;
};

// Outer ones first.
std::vector<LoopSpan> loopsOf(const Graph& graph) {
  std::vector<LoopSpan> loops;
  for (BlockId first = kWarpBlock; first < graph.blocks.size(); ++first) {
    const std::vector<BlockId>& ways = graph.blocks[first].predecessors;
    const LoopSpan loop{ways.front(), first, ways.back()};
    if (ways.size() < 2 || loop.before >= first || ways[1] < first) continue;
    bool closed = graph.blocks[loop.before].ending != Ending::Branch;
    for (BlockId inner = first + 1; inner <= loop.last; ++inner) {
      const std::vector<BlockId>& from = graph.blocks[inner].predecessors;
      closed = closed && from.front() >= first && from.back() <= loop.last;
    }
    if (closed) loops.push_back(loop);
  }
  return loops;
}

// Moves each node that can be moved to the end of the first loop's `before` that has its inputs.
void hoistOutOf(const std::vector<LoopSpan>& loops, Graph& graph) {
  for (BlockId id = kWarpBlock; id < graph.blocks.size(); ++id) {
    std::erase_if(graph.blocks[id].nodes, [&](Node* node) {
      if (!node->isMovable()) return false;
      BlockId latest = kLaunchBlock;
      for (const Value input : node->in) latest = std::max(latest, graph.makerOf(input).block);
      const auto loop = std::ranges::find_if(loops, [&](const LoopSpan& each) {
        return latest <= each.before && each.first <= id && id <= each.last;
      });
      if (loop == loops.end()) return false;
      node->block = loop->before;
      graph.blocks[loop->before].nodes.push_back(node);
      return true;
    });
  }
}

// The warps of a launch are the laps of its outermost loop.
constexpr LoopSpan kAllWarps{kLaunchBlock, kWarpBlock, ~BlockId{0}};

}  // namespace

void hoistOutOfWarps(Graph& graph) { hoistOutOf({kAllWarps}, graph); }

void hoistOutOfLoops(Graph& graph) {
  std::vector<LoopSpan> loops = loopsOf(graph);
  loops.insert(loops.begin(), kAllWarps);
  hoistOutOf(loops, graph);
}

}  // namespace gridstride::device::quick
