#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gridstride::toolchain {

// A CUDA toolkit, 12 or later, and the host compiler that goes with it.
struct Toolkit {
  std::filesystem::path nvcc;
  std::filesystem::path ptxas;
  std::filesystem::path includeDir;    // has cuda_runtime.h
  std::filesystem::path libraryDir;    // has libcudart_static.a
  std::filesystem::path hostCompiler;  // the one that built the grader
  std::filesystem::path nvccCompiler;  // the same, unless it is too new for this nvcc
  int major = 0;
  int minor = 0;
  std::string version;  // "13.0.88"
  std::string key;      // differs between toolkits, for keying caches

  std::vector<std::filesystem::path> compilerFiles;  // what a confined compiler must read
  std::vector<std::filesystem::path> runtimeFiles;   // what its programs load: add to a Policy
};

// The toolkit whose root is $GRIDSTRIDE_CUDA; else the one that the grader was built with, the
// nvcc on PATH, or /usr/local/cuda. Looked up once in a process, in a few milliseconds.
// Throws Error, saying how to get one.
const Toolkit& findToolkit();

// The toolkit that has ROOT/bin/nvcc, in NVIDIA's, Debian's or conda-forge's layout.
Toolkit toolkitAt(const std::filesystem::path& root);

// The toolkit behind a program named nvcc, which may be a link, a script or ccache.
Toolkit toolkitOf(const std::filesystem::path& nvcc);

// The gcc that a script or ccache calls, since those cannot run confined; else the program itself.
std::filesystem::path compilerBehind(const std::filesystem::path& program);

}  // namespace gridstride::toolchain
