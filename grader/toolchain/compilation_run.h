#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "sandbox/process.h"
#include "toolchain/compilation.h"
#include "toolchain/device_link.h"
#include "toolchain/lean_headers.h"
#include "toolchain/steps.h"

namespace gridstride::toolchain {

using Arguments = std::vector<std::string>;

inline void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

// One build. A step that fails puts the student's errors into the result.
class Compilation::Run {
 public:
  // `gpu` is as CompileOptions::gpuArchitecture.
  Run(const Compilation& owner, Mode mode, int gpu = 0);

  Build ptx() &&;
  Build object(const LinkOptions& options) &&;
  fs::path linkTwin(Twin& twin, const LinkOptions& options) &&;
  std::vector<Assembly> assemblies(std::span<const std::string> known) &&;

 private:
  using Ending = sandbox::Ending;

  static constexpr const char* kDeviceRuntime = "libcudadevrt.a";

  Build finish();

  // compilation_tools.cpp
  bool isCuda(std::size_t index) const;
  std::string architecture(std::string_view kind) const;
  fs::path inWork(const fs::path& relative) const;
  fs::path makeFolder() const;
  static fs::path ruleFor(const fs::path& out);
  sandbox::Command command(Arguments argv, std::vector<fs::path> readable = {}) const;
  sandbox::Command script(const Steps& steps, const std::string& text) const;
  sandbox::Outcome tool(Arguments argv, std::vector<fs::path> readable = {}) const;
  sandbox::Outcome carryOut(const sandbox::Command& command) const;
  void blameDisk(std::string_view output) const;
  bool stoppedByLimit(const sandbox::Outcome& outcome);
  // Empty if there is none.
  static fs::path fileIn(const fs::path& folder, std::string_view extension);

  // compilation_sources.cpp
  Arguments objectsCode() const;
  Arguments objectGoal(const fs::path& folder) const;
  sandbox::Outcome nvcc(const std::string& file, const Arguments& goal, const fs::path& out,
                        const HeaderUse& use = kAllHeaders) const;
  std::optional<Steps> stepsOf(std::size_t index, Arguments goal, const fs::path& out,
                               const HeaderUse& use) const;
  void startTwin(const std::optional<Steps>& steps, const fs::path& out);
  bool sufficed(HeaderUse& use, const fs::path& out) const;
  std::optional<sandbox::Outcome> compileLean(std::size_t index, const Arguments& goal,
                                              const fs::path& out, HeaderUse use);
  sandbox::Outcome compileSomehow(std::size_t index, const Arguments& goal, const fs::path& out);
  bool compile(std::size_t index, const Arguments& goal, const fs::path& out);
  Source sourceOf(const Finding& error, const Source& compiled) const;
  void proveToolchain(const Arguments& goal, const fs::path& out) const;
  void proveHeaders(const Arguments& goal, const fs::path& out) const;

  // compilation_assembly.cpp
  [[noreturn]] static void failToOptimise(const Message& reason);
  Assembly assembleForTarget(const fs::path& ptx);
  Assembly linkForTarget(const std::vector<Assembly>& parts);
  std::string targetsCode() const;
  std::optional<sandbox::Outcome> assembleAsPlain(std::string ptx, const fs::path& folder) const;
  void assemble(const fs::path& folder, bool forCard);
  sandbox::Outcome nvlink(const std::string& code, std::string_view ptx, const fs::path& out,
                          const Arguments& more = {}) const;
  void linkDeviceCode(bool forCard);

  // compilation_link.cpp
  Arguments libraries(const LinkOptions& options) const;
  Arguments deviceLinkOf(const Arguments& objects, const LinkOptions& options) const;
  void link(const Arguments& objects, const LinkOptions& options);

  const Compilation& owner_;
  const Toolkit& toolkit_;
  const CompileOptions& options_;
  Mode mode_;
  Architecture architecture_;
  bool relocatable_ = isRelocatable(options_.flags);
  Arguments cubins_;     // of the sources that have been assembled
  std::string reports_;  // what ptxas -v said of them
  std::string card_;     // "sm_90", if machine code is wanted
  Build build_;
};

}  // namespace gridstride::toolchain
