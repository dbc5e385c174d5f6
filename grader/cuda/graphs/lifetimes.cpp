#include "cuda/graphs/lifetimes.h"

#include <algorithm>
#include <utility>

#include "cuda/calls/ownership.h"
#include "cuda/checks/check.h"
#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

Status refuseForMemory(State& state, const Call& launch, const NodeContents& contents) {
  const Message name = state.nameOf(*contents.memory->allocation);
  const bool allocates = contents.type == NodeType::Allocate;
  Finding finding{.code = allocates ? Code::InvalidLaunch : Code::BadFree,
                  .message = allocates ? msg("graph.still-allocated", {{"name", name}})
                                       : msg("graph.not-allocated", {{"name", name}}),
                  .where = launch.where,
                  .details = {msg("copy.call-fails", {{"error", "cudaErrorInvalidValue"}})},
                  .advice = msg("graph.advice.each-launch")};
  relate(finding, contents.where, msg("graph.role.node"));
  state.report(std::move(finding));
  return Status::InvalidValue;
}

void freeInStream(State& state, const Call& call, AllocationRecord& record) {
  state.notify(&Check::onFreeAttempt, record);
  queueOwnership(state, call, *record.allocation);
  release(state, call, record);
}

}  // namespace

std::optional<Status> prepareMemory(State& state, GraphExec& exec, const Call& launch) {
  if (!state.graphs->hasMemory) return {};
  const std::vector<GraphNode*> nodes = exec.graph->allNodes();
  std::set<AllocationRecord*> own;
  for (const GraphNode* node : nodes) {
    const NodeContents& contents = node->contents;
    if (contents.type != NodeType::Allocate) continue;
    own.insert(contents.memory);
    if (contents.memory->allocation->freedAt()) continue;
    if (!exec.freesOnLaunch) return refuseForMemory(state, launch, contents);
    Call call = launch;
    call.kind = CallKind::Free;
    call.async = true;
    freeInStream(state, call, *contents.memory);
  }
  for (const GraphNode* node : nodes) {
    const NodeContents& contents = node->contents;
    if (contents.type == NodeType::Free && !own.contains(contents.memory) &&
        contents.memory->allocation->freedAt()) {
      return refuseForMemory(state, launch, contents);
    }
  }
  return {};
}

void runMemoryNode(State& state, Call& call, const NodeContents& contents) {
  AllocationRecord& record = *contents.memory;
  device::Allocation& allocation = *record.allocation;
  call.bytes = allocation.size();
  call.to = state.placeOf(bitsOf(allocation.base()), &allocation);
  if (contents.type == NodeType::Free) {
    if (!allocation.freedAt()) freeInStream(state, call, record);
    return;
  }
  if (!allocation.freedAt()) return;
  if (!state.device.memory().renew(allocation)) {
    state.stop({.code = Code::Crash,
                .message = msg("graph.no-room", {{"bytes", call.bytes}}),
                .where = call.where,
                .advice = msg("graph.advice.no-room")},
               Ending::Kind::Crashed, 1);
  }
  record.madeBy = Message::plain(contents.givenBy);
  record.reset = false;
  state.liveRecords[call.to.address] = &record;
  state.allocatedBytes += call.bytes;
  Pool& pool = *state.pools.find(protocol::kGraphPool);
  pool.take(call.bytes);
  pool.usedHigh = std::max(pool.usedHigh, pool.reserved);
  state.notify(&Check::onAllocate, call, record);
  queueOwnership(state, call, allocation);
}

bool hasGone(State& state, const Call& launch, const NodeContents& contents,
             const HostObject& object, std::uint64_t address) {
  // Only the thread's own variables can be seen, and only an unoptimised build says where they end.
  const bool local = object.kind == protocol::HostObject::Variable && object.where;
  const bool judged = local ? contents.thread == launch.thread && state.options.findsUndefinedOnHost
                            : object.kind == protocol::HostObject::Heap;
  if (!judged) return false;
  const HostObject now = state.hostObjectAt(address);
  if (now.kind == object.kind && now.base == object.base && (!local || now.name == object.name)) {
    return false;
  }
  const Message name = nameOfHostArray(object.name, object.where);
  Finding finding{.code = Code::UseAfterFree,
                  .message = msg("graph.host-memory-gone", {{"name", name}, {"local", local}}),
                  .where = contents.where,
                  .advice = msg("graph.advice.host-memory-gone")};
  relate(finding, object.where, msg("copy.role.origin"));
  state.report(std::move(finding));
  return true;
}

}  // namespace gridstride::cuda
