#pragma once

#include <cstdint>

// Memory with unmapped guards round it; the rest of its pages is forbidden. Addresses are 0 where
// there is no room.
namespace gridstride::worker {

// An array whose last byte is the last of a page.
std::uint64_t mapHostBuffer(std::uint64_t size);

// Part of the file that the grader maps too: pinned or managed memory.
std::uint64_t mapShared(std::uint64_t offset, std::uint64_t size);

bool isShared(std::uint64_t address);  // it lies in such a part

// The addresses stay reserved for a while, so that a stale pointer faults.
void unmapShared(std::uint64_t address);

}  // namespace gridstride::worker
