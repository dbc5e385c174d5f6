#pragma once

#include <string>

namespace gridstride {

inline constexpr int kOldestArchitecture = 75;  // that every toolkit compiles for

// What device code is compiled for.
struct Architecture {
  int number = kOldestArchitecture;  // a compute capability, without its point
  bool specific = false;             // with the features that only that one has, such as wgmma

  bool runsOn(int card) const { return specific ? card == number : card >= number; }
  std::string name() const { return std::to_string(number) + (specific ? "a" : ""); }  // "90a"

  bool operator==(const Architecture&) const = default;
};

}  // namespace gridstride
