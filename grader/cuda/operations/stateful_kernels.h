#pragma once

#include "device/ptx/module.h"

namespace gridstride::cuda {

// Whether the kernel, or anything that it may call, reads a clock, calls malloc or free, or sets a
// graph's condition. What it reads or changes is then more than memory.
bool usesClockOrHeap(const ptx::Module& module, const ptx::Function& kernel);

}  // namespace gridstride::cuda
