#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "cuda/libraries/numerics/numerics.h"
#include "cuda/operations/operation.h"

namespace gridstride::cuda {

// What a session has once it has called a library.
struct LibraryState {
  // The first call loads the numerics. Throws Error.
  static LibraryState& of(State& state);

  std::unique_ptr<library::Numerics> numerics;

  // The last work that would give the same again, while its arrays keep these versions.
  LibraryWork last;
  std::map<const device::Allocation*, std::uint64_t> versions;
};

}  // namespace gridstride::cuda
