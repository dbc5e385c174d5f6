#pragma once

#include <string>
#include <vector>

#include "toolchain/compilation.h"

namespace gridstride::run {

// What a command line for nvcc asks for.
struct NvccOptions {
  toolchain::CompileOptions compile;
  std::vector<std::string> architectures;  // "sm_80", "compute_90a", "native"
  std::vector<std::string> arguments;      // for the program, from --run-args
};

// Takes nvcc's options out of the words before "--", and leaves the files and the options with two
// dashes that it does not know. Throws Error, naming the option, for one that cannot be honoured.
// Only what its table lists reaches the compiler.
NvccOptions takeNvccOptions(std::vector<std::string>& words);

}  // namespace gridstride::run
