#pragma once

#include <cstdint>

// What the cases and the harness agree on: the host steps that one invalid operation counts as.
inline constexpr std::uint64_t kStepsOfInvalidOperation = 10'000'000;
