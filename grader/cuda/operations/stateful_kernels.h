#pragma once

#include "device/ptx/module.h"

namespace gridstride::cuda {

// Whether the kernel, or anything that it may call, reads a clock or calls malloc or free. What it
// does then depends on the launches before it, whatever memory holds.
bool usesClockOrHeap(const ptx::Module& module, const ptx::Function& kernel);

}  // namespace gridstride::cuda
