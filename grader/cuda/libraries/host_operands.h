#pragma once

#include <cstddef>
#include <span>

#include "cuda/protocol/library.h"
#include "cuda/state.h"

// The operands that a library reads or writes on the host. As NVIDIA's does that in the program's
// own thread, a bad pointer ends the program: each of these may throw Stop.
namespace gridstride::cuda {

void readHostScalar(State& state, const Call& call, const library::Operand& scalar,
                    std::span<std::byte> bytes);

// Before anything is computed for it.
void checkHostOutput(State& state, const Call& call, const library::Operand& output);
void writeHostOutput(State& state, const Call& call, const library::Operand& output,
                     std::span<const std::byte> bytes);

}  // namespace gridstride::cuda
