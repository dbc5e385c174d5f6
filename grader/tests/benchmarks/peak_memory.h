#pragma once

#include "sandbox/process.h"

namespace gridstride::benchmarks {

// Runs a grader, and gives the most MiB that it and its worker held together, as sampled every
// 10 ms. What they share counts once, and compilers do not count. Throws Error unless it succeeds.
double peakMebibytesOf(sandbox::Command command);

}  // namespace gridstride::benchmarks
