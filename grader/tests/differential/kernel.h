#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tests/differential/form.h"

namespace gridstride::differential {

// One word for each thread of an operand, then those of the next. Narrow values are zero-extended.
using Words = std::vector<std::uint64_t>;

inline constexpr unsigned kBlockSize = 64;
inline constexpr unsigned kScratchPerThread = 16;

inline unsigned blockSizeOf(const Form& form) { return form.matrices ? 128 : kBlockSize; }

// Fewer for an approximate form, whose results are kept in full.
unsigned threadCount(const Form& form);

// A kernel for each form, named by kernelName, which takes pointers to the operands, the results
// and kScratchPerThread bytes of global memory for each thread.
std::string moduleText(std::span<const Form> forms, int architecture);

std::string inputName(const Form& form, std::size_t index);
std::string outputName(const Form& form, std::size_t index);
std::string kernelName(std::size_t index);

// Addresses as the bytes of a kernel's arguments.
std::vector<std::vector<std::byte>> asArguments(std::span<const std::uint64_t> addresses);

}  // namespace gridstride::differential
