#pragma once

#include <filesystem>
#include <vector>

#include "toolchain/compilation.h"

namespace gridstride::toolchain {

// The object file of a lesson's own host code, from the cache. It may include the lesson's
// `headers`. Throws Error.
std::filesystem::path buildHarness(const Toolkit& toolkit, const std::filesystem::path& source,
                                   const std::vector<std::filesystem::path>& headers, Mode mode);

}  // namespace gridstride::toolchain
