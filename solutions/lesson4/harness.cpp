// Lets the cases slow down chosen additions of the host code, wherever their sums are stored.
// Adding +inf to -inf raises the processor's invalid-operation flag, which subtracting, multiplying
// or copying them does not, and each basic block that has raised it counts as very many steps.
//
// The optimised build only fills the table, and on a GPU there is no count of steps.
#ifndef __OPTIMIZE__

#include <dlfcn.h>

#include <atomic>
#include <cfenv>

#include "slow_addition.h"

// Takes the place of the stand-in runtime's, for the student's code. The count is the worker's.
extern "C" [[gnu::visibility("hidden")]] void __sanitizer_cov_trace_pc() {
  static const std::atomic_ref steps(
      *static_cast<std::uint64_t*>(dlsym(RTLD_DEFAULT, "gridstrideHostSteps")));
  const bool invalid = std::fetestexcept(FE_INVALID) != 0;
  if (invalid) std::feclearexcept(FE_INVALID);
  steps += invalid ? kStepsOfInvalidOperation : 1;
}

#endif
