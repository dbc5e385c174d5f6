#pragma once

#include <memory>
#include <vector>

#include "base/backend.h"
#include "judge/run/nvcc_options.h"

namespace gridstride::run {

struct BuiltProgram {
  std::unique_ptr<toolchain::Compilation> compilation;  // holds the build's files
  toolchain::Build build;
  std::filesystem::path cudaLibrary;  // what it was linked with
  std::vector<Message> notes;
};

// Builds as the options say. Where they are silent and the compiler shows a need, it builds again:
// with a header from above a source's folder or with OpenMP.
BuiltProgram buildProgram(const std::vector<toolchain::Source>& sources, NvccOptions options,
                          toolchain::Mode mode, Backend backend);

}  // namespace gridstride::run
