#pragma once

#include <gmock/gmock.h>

#include <cstdlib>

#include "cuda/cuda_library.h"
#include "cuda/resources/resources.h"
#include "cuda/session/setup.h"
#include "tests/helpers/source_tree.h"
#include "toolchain/compilation.h"

namespace gridstride::cuda {

inline std::filesystem::path testFile(const std::string& name) {
  return test::sourcePath("grader/cuda/testdata") / name;
}

// A file of testdata/, built for the simulator.
class BuiltProgram {
 public:
  explicit BuiltProgram(const std::string& name, toolchain::Mode mode = toolchain::Mode::Debug,
                        const toolchain::Toolkit& toolkit = toolchain::findToolkit(),
                        bool withTwin = false)
      : compilation_(toolkit, {toolchain::readSource(testFile(name), testFile(name).filename())},
                     compileOptions(name, withTwin)) {
    const std::filesystem::path library = cudaLibraryFor(toolkit, Backend::Simulator);
    const toolchain::Build build = compilation_.object(mode, {.runtime = library});
    if (!build.ok()) throw std::runtime_error(build.errors.front().message.text());
    options = optionsToRun({.object = build.object,
                            .cudaLibrary = library,
                            .runtimeFiles = toolkit.runtimeFiles,
                            .sources = compilation_.sourceMap(),
                            .ptx = build.ptx});
    twin = compilation_.twin(build, {.runtime = library});
    options.unconfined = sandbox::Unconfined::GoOn;
    options.resources = std::make_shared<Resources>([this] { return compilation_.assemblies(); });
  }

  SessionOptions options;
  std::filesystem::path twin;

 private:
  static toolchain::CompileOptions compileOptions(const std::string& name, bool withTwin) {
    toolchain::CompileOptions options{.headers = {testFile("scenario.h")},
                                      .unconfined = sandbox::Unconfined::GoOn};
    if (name.starts_with("launch")) options.flags = {"-rdc=true"};
    announceAccesses(options);
    if (withTwin) proveAccesses(options);
    return options;
  }

  toolchain::Compilation compilation_;
};

inline std::optional<toolchain::Toolkit> secondToolkit() {
  const char* root = std::getenv("GRIDSTRIDE_SECOND_CUDA");
  if (root == nullptr || *root == '\0') return {};
  return toolchain::toolkitAt(root);
}

inline std::string textOf(const Finding& finding) {
  std::string text = std::string(toString(finding.code)) + ": " + finding.message.text();
  for (const Message& detail : finding.details) text += "\n  " + detail.text();
  for (const RelatedLine& related : finding.related) text += "\n  " + related.role.text();
  return text;
}

}  // namespace gridstride::cuda
