#pragma once

#include <filesystem>

#include "runtime/session.h"

namespace gridstride::toolchain {
struct Toolkit;
}

namespace gridstride::runtime {

// What to give as toolchain::LinkOptions::runtime and SessionOptions::cudaLibrary. For the
// simulator it is our stand-in, built against the toolkit's headers on first use and then cached.
// For a GPU it is empty, which means NVIDIA's own. Throws Error.
std::filesystem::path cudaLibraryFor(const toolchain::Toolkit& toolkit, Backend backend);

}  // namespace gridstride::runtime
