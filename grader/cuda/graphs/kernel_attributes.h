#pragma once

#include "cuda/graphs/graph.h"

namespace gridstride::cuda {

// A kernel node's attributes outlast its parameters, so this gives them to the new contents. If the
// kernel cannot be launched so, that is reported.
Status keepAttributes(State& state, const Call& call, GraphNode& node, NodeContents& contents);

}  // namespace gridstride::cuda
