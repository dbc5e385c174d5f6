#pragma once

#include "tests/differential/answers.h"

namespace gridstride::differential {

// Runs every form that the card has. They are all of the tensor cores, or none is.
// Throws Error if there is no GPU.
Answers runOnGpu(std::span<const Form> forms, std::uint64_t seed);

// Throws Error if the simulator lacks the form, or has a finding about its kernel.
Words runOnSimulator(const Form& form, const Words& operands);

}  // namespace gridstride::differential
