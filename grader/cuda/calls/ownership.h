#pragma once

#include "cuda/state.h"

// What the calls that allocate and free share with a graph's nodes that do.
namespace gridstride::cuda {

// Allocating or freeing in a stream's order conflicts with any use that is not in order with it.
void queueOwnership(State& state, const Call& call, const device::Allocation& allocation);

void release(State& state, const Call& call, AllocationRecord& record);

}  // namespace gridstride::cuda
