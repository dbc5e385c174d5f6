#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// nvcc reads the same headers five times for each file, and most of their text is C++ that few
// programs can reach: <cmath> brings Bessel functions and all that they need, and --extended-lambda
// brings <functional>. A lean build leaves out what the user's text cannot name. If it fails, the
// full build decides, so no error is ever a lean build's.
namespace gridstride::toolchain {

struct HeaderUse {
  bool standardLibrary = false;  // anything in namespace std
  bool specialFunctions = false;
  bool deviceLambdas = false;

  // Adds what a text may use. A word in a comment counts too, and only costs time.
  void add(std::string_view text);

  // And the user's own headers, which a rule from gcc -MD names by paths from `directory`.
  void addHeaders(std::string_view rule, const std::filesystem::path& directory);

  bool operator==(const HeaderUse&) const = default;
};

inline constexpr HeaderUse kAllHeaders{true, true, true};

// nvcc's flags for a build with only these. It writes to `folder`, a path from `directory`.
std::vector<std::string> leanFlags(std::vector<std::string> flags, const HeaderUse& use,
                                   const std::filesystem::path& directory,
                                   const std::filesystem::path& folder);

}  // namespace gridstride::toolchain
