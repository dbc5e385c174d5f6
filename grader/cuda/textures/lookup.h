#pragma once

#include <cstdint>
#include <optional>

#include "cuda/state.h"

// What the calls on arrays and those on textures share.
namespace gridstride::cuda {

// The array or, if `mipmapped`, the whole mipmapped array. One that has been freed is reported.
std::optional<Arrays::Found> liveArray(State& state, const Call& call, std::uint64_t handle,
                                       bool mipmapped = false);

// A caution that says why the call fails. The program may be trying whether it works.
Status failBecause(State& state, const Call& call, Status status, Message reason);

}  // namespace gridstride::cuda
