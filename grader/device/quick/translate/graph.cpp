#include "device/quick/translate/graph.h"

#include <utility>

namespace gridstride::device::quick {

Node& Graph::make(BlockId block, Node node, std::size_t outputs) {
  Node& made = nodes.emplace_back(std::move(node));
  made.block = block;
  made.out.resize(outputs);
  for (Value& value : made.out) {
    value = newValues(1);
    makers[value] = &made;
  }
  return made;
}

Value Graph::constant(std::uint32_t bits) {
  const auto [known, added] = constants.try_emplace(bits);
  if (added) {
    Node& node = make(kLaunchBlock, {.kind = Node::Kind::Constant, .number = bits}, 1);
    std::vector<Node*>& first = blocks[kLaunchBlock].nodes;
    first.insert(first.begin(), &node);
    known->second = node.out[0];
  }
  return known->second;
}

}  // namespace gridstride::device::quick
