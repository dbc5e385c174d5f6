#pragma once

#include <cstdint>

#include "cuda/protocol/watch.h"

// Runs the optimised twin of the host code; see cuda::proveAccesses. It only proves that there is
// nothing to find. At the first doubt it ends the process, and the grader runs the exact build.
//
// The twin's inline checks read a summary of the shadow, in AddressSanitizer's form: a byte for
// each granule of 8. It is 0 if any access may pass, N if one that stays in the first N bytes may,
// and negative if none may. It may always err towards a closer look, which then corrects it.
namespace gridstride::worker {

inline bool proving = false;

void startProving();
[[noreturn]] void giveUpProof();

// The shadow tells of its changes.
void summarisePoison(const protocol::Poisoned& added);
void summariseClean(std::uint64_t begin, std::uint64_t end);
void discardSummary(std::uint64_t begin, std::uint64_t end);

// The compiler checks no access that it can see to lie inside a variable. So the proof is given up
// if this poison is not in a heap block, or in pinned or managed memory.
void requireAllocated(const protocol::Poisoned& range);

}  // namespace gridstride::worker
