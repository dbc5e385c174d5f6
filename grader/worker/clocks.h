#pragma once

#include <cstdint>

namespace gridstride::worker {

// From now on the program's clocks read the grader's modelled time, and sleeping only advances it.
void useVirtualClocks();

// The machine's own steady clock, whichever the program reads.
std::uint64_t realNanoseconds();

}  // namespace gridstride::worker
