#pragma once

#include <filesystem>

#include "cuda/session.h"

namespace gridstride::toolchain {
struct CompileOptions;
struct Toolkit;
}  // namespace gridstride::toolchain

namespace gridstride::cuda {

// What to give as toolchain::LinkOptions::runtime and SessionOptions::cudaLibrary. For the
// simulator it is our stand-in, built against the toolkit's headers on first use and then cached.
// For a GPU it is empty, which means NVIDIA's own. Throws Error.
std::filesystem::path cudaLibraryFor(const toolchain::Toolkit& toolkit, Backend backend);

// Makes the debug build's host code tell the worker of each load and store that it is about to
// make. It then links only with the stand-in. Every such build for the simulator needs it.
void announceAccesses(toolchain::CompileOptions& options);

// Beside that build, asks for an optimised twin whose checks are inline, and can only prove that
// the first would find nothing; see RuntimeOptions::onlyProves.
void proveAccesses(toolchain::CompileOptions& options);

}  // namespace gridstride::cuda
