#include "toolchain/lean_headers.h"

#include <algorithm>
#include <sstream>
#include <system_error>

#include "base/files.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

// The name of each special function of <cmath> has one of these.
constexpr std::string_view kSpecialStems[] = {
    "beta",    "bessel", "ellint", "expint", "hermite",   "laguerre",    "legendre",
    "neumann", "hyperg", "airy_",  "_zeta",  "MATH_SPEC", "math_special"};

// What libstdc++'s <bits/specfun.h> brings in besides them, and programs come to rely on.
constexpr const char* kGeneralHeaders =
    "#include <bits/stl_algobase.h>\n#include <limits>\n#include <type_traits>\n";

// Without the flag, a lambda that this misses is an error, and so it gets the full build.
bool annotatesLambda(std::string_view text) {
  for (std::size_t at = 0; (at = text.find(']', at)) != text.npos;) {
    at = std::min(text.find_first_not_of(" \t", at + 1), text.size());
    if (text.substr(at).starts_with("__device__") || text.substr(at).starts_with("__host__")) {
      return true;
    }
  }
  return contains(text, "_LAMBDA");
}

}  // namespace

void HeaderUse::add(std::string_view text) {
  standardLibrary |= hasWord(text, "std") || hasWord(text, "__gnu_cxx");
  specialFunctions |=
      std::ranges::any_of(kSpecialStems, [&](auto stem) { return contains(text, stem); });
  deviceLambdas |= annotatesLambda(text);
}

void HeaderUse::addHeaders(std::string_view rule, const fs::path& directory) {
  std::istringstream names{std::string(after(rule, ":"))};
  std::error_code absent;
  for (std::string name; names >> name;) {
    if (name == "\\") continue;
    for (std::string rest; name.ends_with('\\') && names >> rest;) {
      name.replace(name.size() - 1, 1, " " + rest);
    }
    if (name.starts_with('/')) continue;
    if (fs::is_regular_file(directory / name, absent)) add(readFile(directory / name));
  }
}

std::vector<std::string> leanFlags(std::vector<std::string> flags, const HeaderUse& use,
                                   const fs::path& directory, const fs::path& folder) {
  if (!use.deviceLambdas) std::erase(flags, "--extended-lambda");
  if (use.standardLibrary && use.specialFunctions) return flags;
  writeFile(directory / folder / "bits/specfun.h", use.standardLibrary ? kGeneralHeaders : "");
  flags.push_back("-I" + folder.native());
  return flags;
}

}  // namespace gridstride::toolchain
