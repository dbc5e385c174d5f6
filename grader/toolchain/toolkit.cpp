#include "toolchain/toolkit.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "built_with.h"
#include "sandbox/process.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

constexpr int kOldestMajor = 12;
constexpr int kOldestGcc = 9;

#if defined(__aarch64__)
constexpr const char* kTargetFolder = "targets/sbsa-linux";
constexpr const char* kDebianLibraries = "lib/aarch64-linux-gnu";
constexpr const char* kCondaTriplet = "aarch64-conda-linux-gnu";
#else
constexpr const char* kTargetFolder = "targets/x86_64-linux";
constexpr const char* kDebianLibraries = "lib/x86_64-linux-gnu";
constexpr const char* kCondaTriplet = "x86_64-conda-linux-gnu";
#endif

std::string fromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string ask(const std::vector<std::string>& argv) {
  const auto outcome = sandbox::run(
      {.argv = argv, .environment = sandbox::currentEnvironment(), .mergeOutput = true});
  if (!outcome.succeeded()) {
    throw Error(outcome.describe(Message::plain(argv[0] + " " + argv[1])).text() + ": " +
                outcome.out);
  }
  return outcome.out;
}

fs::path rootOf(const fs::path& program) {
  return fs::canonical(program).parent_path().parent_path();
}

fs::path folderWith(const std::string& file, std::initializer_list<fs::path> folders) {
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / file)) return fs::canonical(folder);
  }
  return {};
}

fs::path findHostCompiler() {
  for (const fs::path& name : {built_with::compiler(), fs::path("g++")}) {
    if (const auto program = sandbox::findProgram(name)) return compilerBehind(*program);
  }
  throw Error("there is no C++ compiler: install g++");
}

fs::path headersUnder(const fs::path& root) {
  return folderWith("cuda_runtime.h", {root / kTargetFolder / "include", root / "include"});
}

bool isToolkit(const fs::path& root) {
  return fs::exists(root / "bin/nvcc") && fs::exists(root / "bin/ptxas") &&
         !headersUnder(root).empty();
}

// The nvcc on PATH is often a script or ccache, far from the toolkit; the real one says where it
// is. Debian's is a script too, but there the headers lie around the script, so that is tried
// first.
fs::path findRoot(const fs::path& nvcc, const fs::path& hostCompiler) {
  if (isToolkit(rootOf(nvcc))) return rootOf(nvcc);
  const std::string steps = ask({nvcc, "--dryrun", "-ccbin", hostCompiler, "-E", "probe.cu"});
  const fs::path real = fs::path(before(after(steps, "#$ _HERE_="), "\n")) / "nvcc";
  if (real.is_absolute() && fs::exists(real) && isToolkit(rootOf(real))) return rootOf(real);
  throw Error(
      fmt::format("{} belongs to no toolkit with ptxas and the runtime's headers", nvcc.string()));
}

// Each nvcc refuses a gcc that is newer than itself; a distribution then has an older one too.
fs::path findCompilerForNvcc(const Toolkit& toolkit, const fs::path& root) {
  const int newest =
      leadingNumber(after(readFile(toolkit.includeDir / "crt/host_config.h"), "#if __GNUC__ > "));
  std::vector<std::string> candidates{toolkit.hostCompiler,
                                      root / "bin" / (kCondaTriplet + std::string("-g++"))};
  for (int major = newest; major >= kOldestGcc; --major) {
    candidates.push_back(fmt::format("g++-{}", major));
  }
  for (const std::string& name : candidates) {
    const auto program = sandbox::findProgram(name);
    if (program && (newest == 0 || leadingNumber(ask({*program, "-dumpversion"})) <= newest)) {
      return name == toolkit.hostCompiler ? *program : compilerBehind(*program);
    }
  }
  throw Error(fmt::format("CUDA {} needs gcc {} or older, and {} is newer: install g++-{}",
                          toolkit.version, newest, toolkit.hostCompiler.string(), newest));
}

// A prefix's share/ is left out: a course may be installed there.
void listFiles(Toolkit& toolkit, const fs::path& root) {
  const auto add = [](std::vector<fs::path>& list, const fs::path& path) {
    if (fs::exists(path) && std::ranges::count(list, path) == 0) list.push_back(path);
  };
  for (const fs::path& prefix :
       {root, rootOf(toolkit.hostCompiler), rootOf(toolkit.nvccCompiler)}) {
    for (const char* folder : {"lib", "lib64"}) add(toolkit.runtimeFiles, prefix / folder);
    for (const char* folder :
         {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", kCondaTriplet}) {
      add(toolkit.compilerFiles, prefix / folder);
    }
  }
  add(toolkit.runtimeFiles, toolkit.libraryDir);
  std::istringstream more(fromEnvironment("GRIDSTRIDE_TOOL_PATHS"));
  for (std::string folder; std::getline(more, folder, ':');) {
    add(toolkit.compilerFiles, folder);
    add(toolkit.runtimeFiles, folder);
  }
}

Toolkit searchForToolkit() {
  if (const std::string root = fromEnvironment("GRIDSTRIDE_CUDA"); !root.empty()) {
    return toolkitAt(root);
  }
  std::string problems;
  for (const fs::path& name :
       {built_with::nvcc(), fs::path("nvcc"), fs::path("/usr/local/cuda/bin/nvcc")}) {
    try {
      if (const auto nvcc = sandbox::findProgram(name)) return toolkitOf(*nvcc);
    } catch (const Error& error) {
      problems += fmt::format("\n  {}", error.what());
    }
  }
  throw Error(
      "there is no usable nvcc. Install the CUDA toolkit, 12 or later (no GPU or driver is "
      "needed), and put nvcc on PATH or set GRIDSTRIDE_CUDA to the toolkit's folder" +
      problems);
}

}  // namespace

const Toolkit& findToolkit() {
  static const Toolkit toolkit = searchForToolkit();
  return toolkit;
}

fs::path compilerBehind(const fs::path& program) {
  const std::string called(before(after(ask({program, "-v"}), "COLLECT_GCC="), "\n"));
  return called.empty() ? program : sandbox::findProgram(called).value_or(program);
}

Toolkit toolkitAt(const fs::path& root) {
  if (!fs::exists(root / "bin/nvcc")) {
    throw Error(fmt::format("{} is no CUDA toolkit: it has no bin/nvcc", root.string()));
  }
  return toolkitOf(root / "bin/nvcc");
}

Toolkit toolkitOf(const fs::path& nvcc) {
  Toolkit toolkit{.hostCompiler = findHostCompiler()};
  toolkit.version = before(after(ask({nvcc, "--version"}), ", V"), "\n");
  toolkit.major = leadingNumber(toolkit.version);
  toolkit.minor = leadingNumber(after(toolkit.version, "."));
  if (toolkit.major < kOldestMajor) {
    throw Error(fmt::format("{} is CUDA {}, and {} or later is needed", nvcc.string(),
                            toolkit.version, kOldestMajor));
  }
  const fs::path root = findRoot(nvcc, toolkit.hostCompiler);
  toolkit.nvcc = root / "bin/nvcc";
  toolkit.ptxas = root / "bin/ptxas";
  toolkit.includeDir = headersUnder(root);
  toolkit.libraryDir = folderWith(
      "libcudart_static.a",
      {root / kTargetFolder / "lib", root / "lib64", root / "lib", root / kDebianLibraries});
  toolkit.nvccCompiler = findCompilerForNvcc(toolkit, root);
  toolkit.key = sha256(fmt::format("{}\n{}\n{}", root.string(), toolkit.version,
                                   fs::canonical(toolkit.hostCompiler).string()))
                    .substr(0, 16);
  listFiles(toolkit, root);
  return toolkit;
}

}  // namespace gridstride::toolchain
