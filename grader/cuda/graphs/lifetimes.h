#pragma once

#include <optional>

#include "cuda/graphs/graph.h"

// A graph keeps addresses, and what they point to may come and go between its launches.
namespace gridstride::cuda {

// Frees what the graph's last launch left, if it was made to. A refusal is reported.
std::optional<Status> prepareMemory(State& state, GraphExec& exec, const Call& launch);

// Runs an allocation node or a free node.
void runMemoryNode(State& state, Call& call, const NodeContents& contents);

// Whether the host's variable or heap block that the node was given has gone, which is reported.
bool hasGone(State& state, const Call& launch, const NodeContents& contents,
             const HostObject& object, std::uint64_t address);

}  // namespace gridstride::cuda
