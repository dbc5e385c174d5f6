#pragma once

#include "runtime/session.h"
#include "runtime/state.h"

namespace gridstride::runtime {

// Reads a worker's reply to Command::Functions, and leaves out the kernels' stubs. Throws Nonsense.
std::vector<HostFunction> parseFunctionList(const State& state, std::string_view list);

}  // namespace gridstride::runtime
