#pragma once

#include "device/ptx/module.h"
#include "device/workload.h"

namespace gridstride::device {

// What a warp's instruction takes of its scheduler, once ptxas has translated it. Accesses to
// memory take more, by their addresses.
struct InstructionCost {
  double slots = 1;  // for issue. None, if ptxas folds it into its users
  double latency = 4;
  Unit unit = Unit::Issue;
  double busy = 0;        // cycles of that unit
  bool branches = false;  // to a slow path, so nothing is scheduled across it
};

InstructionCost costOf(const ptx::Instruction& instruction);

// Of a 32-bit division in a loop that has worked out the divisor's reciprocal beforehand.
inline constexpr InstructionCost kFixedDivision{11, 61};

}  // namespace gridstride::device
