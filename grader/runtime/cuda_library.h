#pragma once

#include <filesystem>

#include "runtime/session.h"

namespace gridstride::toolchain {
struct Toolkit;
}

namespace gridstride::runtime {

// What a worker loads as the CUDA runtime. For a GPU it is the toolkit's libcudart. For the
// simulator it is our stand-in, built against the toolkit's headers on first use and then cached.
// Throws Error.
std::filesystem::path cudaLibraryFor(const toolchain::Toolkit& toolkit, Backend backend);

}  // namespace gridstride::runtime
