#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "toolchain/toolkit.h"

namespace gridstride::toolchain {

// Trusted C++ that is compiled on first use: a lesson's cases, or code that must match a toolkit.
struct HostBuild {
  enum class Kind { Program, SharedLibrary, Object };

  Kind kind = Kind::Program;
  std::vector<std::filesystem::path> sources;

  // Searched before shareDir()/include, the toolkit's headers and those of the grader's libraries.
  std::vector<std::filesystem::path> includeDirs;
  std::vector<std::string> flags;                // after -std=c++20 -fPIC
  std::vector<std::filesystem::path> libraries;  // shared ones are found again at run time
};

// The built file, from cacheDir() unless a source, a header that it includes, a flag, a library,
// the toolkit or the compiler has changed, or the file is damaged. Safe from many threads and
// processes: one builds and the others wait. What was least recently used is dropped when the cache
// outgrows its size. Throws Error with the compiler's first messages.
//
// What the installation has in shareDir()/precompiled comes first. That folder is made by running
// with GRIDSTRIDE_PRECOMPILE_INTO set to it; its files find only libraries that are already loaded.
std::filesystem::path buildCached(const Toolkit& toolkit, const HostBuild& build);

// The cache: a flat folder of files that are written once, under names made from their inputs.
// Creates it, private to the user: it may hold private cases.
std::filesystem::path buildCacheDir();

// Whether the file exists. If so, it now counts as recently used.
bool markUsed(const std::filesystem::path& file);

// Removes the least recently used files until the rest fit, sparing any that may still be in use.
void trimCache(const std::filesystem::path& folder, std::uintmax_t maxBytes);

}  // namespace gridstride::toolchain
