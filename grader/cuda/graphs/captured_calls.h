#pragma once

#include <optional>

#include "cuda/graphs/graph.h"

// What capture makes of the calls that are no Operation. Each gives nothing if the call is to be
// carried out as usual.
namespace gridstride::cuda {

std::optional<Status> captureRecord(State& state, Call& call, Handle event, bool external);
std::optional<Status> captureWait(State& state, Call& call, Handle event, bool external);
std::optional<Status> captureHostFunction(State& state, Call& call, std::uint64_t function,
                                          std::uint64_t data);
// `made` is null for no bytes.
std::optional<Status> captureAllocation(State& state, Call& call, AllocationRecord*& made);
std::optional<Status> captureFree(State& state, Call& call, std::uint64_t address);

// The contents of those nodes, however they are added.
NodeContents hostNode(State& state, const Call& call, std::uint64_t function, std::uint64_t data);
// Its memory has an address, but exists only once the node has run. Nothing if there is no room.
std::optional<NodeContents> allocationNode(State& state, const Call& call, std::uint64_t bytes);
// Nothing, and a finding, if this graph may not free that.
std::optional<NodeContents> freeNode(State& state, const Call& call, Handle graph,
                                     std::uint64_t address);

}  // namespace gridstride::cuda
