// -G keeps every struct in local memory. One that is promoted has no memory at all, so an access
// that reaches it some other way ends the quick run, and cannot give a wrong value.
#include <numeric>

#include "device/quick/translate/passes.h"

namespace gridstride::device::quick {
namespace {

constexpr std::uint64_t kLargestPromoted = 1024;

bool reachesKnownWords(const Node& access, const Local& local) {
  const meaning::Transfer& transfer = access.transfer();
  const std::uint64_t offset = access.offset - local.base;
  return access.scales.empty() && transfer.kind != AccessKind::Atomic &&
         transfer.copied == kNoReg &&
         transfer.bytes == 4 * (transfer.loaded.size() + transfer.stored.size()) &&
         access.offset % transfer.bytes == 0 && offset % 4 == 0 && offset < local.size &&
         transfer.bytes <= local.size - offset && local.enter < access.position &&
         access.position < local.leave;
}

std::vector<Value> consecutiveValues(Value first, std::size_t count) {
  std::vector<Value> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

void promote(Local& local, const std::vector<const Node*>& accesses, Graph& listing) {
  local.inRegisters = true;
  const std::size_t words = local.size / 4;
  const Value first = listing.newValues(words);
  for (const std::size_t position : {local.enter, local.leave}) {
    if (position >= listing.nodes.size()) continue;
    listing.nodes[position] = {.kind = Node::Kind::Undefined,
                               .out = consecutiveValues(first, words)};
  }
  for (const Node* access : accesses) {
    Node& listed = listing.nodes[access->position];
    const std::vector<Value> reached =
        consecutiveValues(first + (access->offset - local.base) / 4, access->transfer().bytes / 4);
    listed = access->transfer().kind == AccessKind::Read
                 ? Node{.in = reached, .out = listed.out}
                 : Node{.in = {listed.in.begin() + listed.scales.size(), listed.in.end()},
                        .out = reached};
  }
}

}  // namespace

bool promoteLocals(const Graph& graph, Graph& listing) {
  const std::size_t count = listing.locals.size();
  std::vector<std::vector<const Node*>> accesses(count);
  std::vector<bool> needsMemory(count);
  for (const BasicBlock& block : graph.blocks) {
    for (const Node* node : block.nodes) {
      for (const Value input : node->in) {
        const Node& maker = graph.makerOf(input);
        const std::size_t named = Local::numberAt(std::uint64_t{maker.number} << 32);
        if (maker.kind == Node::Kind::Constant && named < count) needsMemory[named] = true;
      }
      const std::size_t reached = Local::numberAt(node->offset);
      if (node->kind != Node::Kind::Access || reached >= count) continue;
      accesses[reached].push_back(node);
      if (!reachesKnownWords(*node, listing.locals[reached])) needsMemory[reached] = true;
    }
  }
  bool any = false;
  for (std::size_t number = 0; number < count; ++number) {
    Local& local = listing.locals[number];
    if (local.inRegisters || needsMemory[number] || local.size > kLargestPromoted) continue;
    promote(local, accesses[number], listing);
    any = true;
  }
  return any;
}

}  // namespace gridstride::device::quick
