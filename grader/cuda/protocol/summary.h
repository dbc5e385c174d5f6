#pragma once

#include <cstdint>

// Where the compiler and the worker agree that the summary lies; see worker/proof.h. That of an
// address is at address / 8 + kSummaryOffset. It is mapped only for the addresses that Linux gives
// a program, so the check of a null or a device pointer faults.
namespace gridstride::protocol {

#if defined(__aarch64__)
inline constexpr std::uint64_t kSummaryOffset = 0x5000'0000'0000;
inline constexpr std::uint64_t kSummarisedBegin = 0xa000'0000'0000, kSummarisedEnd = 1ULL << 48;
#else
inline constexpr std::uint64_t kSummaryOffset = 0;  // so it ends where device memory begins
inline constexpr std::uint64_t kSummarisedBegin = 0x5000'0000'0000, kSummarisedEnd = 1ULL << 47;
#endif

// An emulator, or a kernel with fewer bits of address, puts a program elsewhere. It has no proofs.
inline bool stackIsSummarised() {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return here >= kSummarisedBegin && here < kSummarisedEnd;
}

}  // namespace gridstride::protocol
