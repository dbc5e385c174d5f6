#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/architecture.h"
#include "base/finding.h"
#include "base/target.h"
#include "sandbox/policy.h"
#include "sandbox/scratch.h"
#include "toolchain/resources.h"
#include "toolchain/source.h"
#include "toolchain/toolkit.h"

namespace gridstride::toolchain {

class Twin;

struct CompileOptions {
  std::optional<Architecture> architecture;  // if none, what both the card and the simulator have
  bool allCuda = false;                      // whatever a source's extension
  std::vector<std::string> flags;            // further arguments of nvcc
  std::vector<std::string> debugFlags;       // and those that follow them in Mode::Debug

  // The host compiler's, after all others. If there are any, a debug object has a twin.
  std::vector<std::string> twinFlags;

  bool onTwoCores = false;  // an object's device and host halves side by side, in twice the memory

  // Warnings that get no caution: nvcc's number ("177"), gcc's option ("-Wformat"), or "*" for all.
  std::vector<std::string> silenced;

  std::vector<std::string> libraries;  // of the system, as -l names them
  std::vector<std::filesystem::path> preIncluded;

  // The user's own folders of headers. Findings may name lines in them. For a program that includes
  // its neighbours, put the folder of the source first.
  std::vector<std::filesystem::path> includeDirs;

  // The course's shared headers, each included by its file name. Only these files are exposed.
  std::vector<std::filesystem::path> headers;

  std::vector<Neighbour> neighbours;

  // Libraries whose use is a `requirement` among the errors; see toolchain/libraries.h.
  std::vector<std::string> forbidden;

  // More that the compiler may read, as for #include "../common/book.h".
  std::vector<std::filesystem::path> readable;

  // A card's compute capability, such as 90. If the toolkit knows it, a build has machine code for
  // it as well, which a driver older than the toolkit can load where it would refuse the PTX.
  int gpuArchitecture = 0;

  sandbox::Limits limits = sandbox::defaultLimits(sandbox::Role::Compiler);
  sandbox::Unconfined unconfined = sandbox::Unconfined::Refuse;

  int cardArchitecture() const {
    return gpuArchitecture != 0 ? gpuArchitecture : kTarget.architecture;
  }
  Architecture architectureFor(int card) const {
    return architecture.value_or(Architecture{
        std::clamp(card, kOldestArchitecture, kTarget.architecture), card == kTarget.architecture});
  }
};

enum class Mode {
  Debug,      // -G, host code at -O0 -g: keeps the mistakes
  Optimised,  // -lineinfo, host code at -O3 -g: for counters and times
};

struct LinkOptions {
  // The shared library that stands in for the CUDA runtime. Empty links NVIDIA's own, statically.
  std::filesystem::path runtime;

  // A lesson's own host code, built into the object. It finds the CUDA headers and
  // shareDir()/include. If it does not compile, that is an Error.
  std::filesystem::path harness;
};

// What the tools showed that the sources want, beyond the options.
struct Needs {
  std::filesystem::path header;  // one that the compiler could not open
  bool openMp = false;           // <omp.h> is included
};

struct Build {
  // Why the build failed: compile-error, missing-function (the harness calls what the student did
  // not define) or timeout. The first errors only, on the student's lines.
  std::vector<Finding> errors;
  bool wallTimeout = false;  // it failed by the clock, as on a busy machine
  Needs needs;

  // Mistakes that the compiler saw and the PTX may not show: uninitialized-read for a variable used
  // before it is set, out-of-bounds for a constant subscript out of range. They may lie in code
  // that never runs.
  std::vector<Finding> evidence;

  // The other warnings on the student's lines, and comments that swallow code. A build that failed
  // has them too.
  std::vector<Finding> cautions;

  // One for each .cu source, in order; ptxas has accepted it. With -rdc there is one text with all.
  std::vector<std::string> ptx;
  std::vector<std::string> cubins;  // likewise, from Compilation::ptx with a gpuArchitecture
  std::filesystem::path object;     // from Compilation::object; lasts as long as the Compilation
  std::vector<std::filesystem::path> parts;  // the object files that were linked into it
  std::shared_ptr<Twin> twin;                // for Compilation::twin; it must not outlive that

  bool ok() const { return errors.empty(); }
};

// A snapshot of the student's sources in a scratch folder, and the confined builds made from it.
// Each call runs nvcc once for each source that compiles. The toolchain's own failure is an Error,
// and so is code that is right for the simulated card and that the real one cannot run.
class Compilation {
 public:
  Compilation(Toolkit toolkit, std::vector<Source> sources, CompileOptions options = {});

  // The device code alone.
  Build ptx(Mode mode) const;

  // A shared object to dlopen, with its PTX as plain text in the fatbin and in the result. It
  // exports what the sources define, main() too. A CUDA call that the stand-in lacks is an Error.
  Build object(Mode mode, const LinkOptions& link) const;

  // The build's twin as a shared object, with the same device code. Empty if it cannot be had.
  std::filesystem::path twin(const Build& build, const LinkOptions& link) const;

  // One for each of Build::ptx. Give an optimised build's PTX if there is one; otherwise
  // this compiles it. For sources that have been built, so a failure is an Error.
  std::vector<Assembly> assemblies(std::span<const std::string> optimisedPtx = {}) const;

  const SourceMap& sourceMap() const { return map_; }

 private:
  class Run;

  static constexpr std::string_view kHeaderCopies = "course-headers";  // in the scratch folder
  static constexpr const char* kPreIncluded = "pre-included.h";

  Build forTheCard(Mode mode, const std::function<Build(Run&&)>& make) const;
  void snapshotNeighbours();
  void snapshotSources();
  void exposeHeaders();

  Toolkit toolkit_;
  std::vector<Source> sources_;
  CompileOptions options_;
  sandbox::Scratch scratch_;
  SourceMap map_;
  std::vector<std::string> files_;  // each source's name in the scratch folder
};

}  // namespace gridstride::toolchain
