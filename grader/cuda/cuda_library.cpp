#include "cuda/cuda_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/hash.h"
#include "base/layout.h"
#include "toolchain/compilation.h"
#include "toolchain/host_build.h"

namespace gridstride::cuda {
namespace {

// Every name that the header could declare as a call, whichever macro wraps it. A few more do no
// harm.
std::set<std::string_view> callsIn(std::string_view header) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  std::set<std::string_view> names;
  for (std::size_t at = 0; (at = header.find("cuda", at)) != header.npos;) {
    const std::size_t end = std::min(header.find_first_not_of(kLetters, at), header.size() - 1);
    if (header[end] == '(' || header[end] == ')') names.insert(header.substr(at, end - at));
    at += 4;
  }
  return names;
}

// A weak definition of each call, so that a program which names one that the stand-in lacks still
// links, and is stopped only if it gets there.
fs::path lackingCalls(const toolchain::Toolkit& toolkit) {
  const std::string header = readFile(toolkit.includeDir / "cuda_runtime_api.h");
  std::string source = "extern \"C\" {\nvoid gridstrideLacks(const char* name);\n";
  for (const std::string_view name : callsIn(header)) {
    source += fmt::format("[[gnu::weak]] void {0}() {{ gridstrideLacks(\"{0}\"); }}\n", name);
  }
  source += "}\n";
  fs::path file = cacheDir() / "stand-in" / (sha256(source) + ".cpp");
  // Made anew each time, which takes a moment, so that damage cannot last.
  if (!fs::is_regular_file(file) || readFile(file) != source) writeFile(file, source);
  return file;
}

}  // namespace

void announceAccesses(toolchain::CompileOptions& options) {
  for (const char* flag :
       {// Unlike AddressSanitizer's, these hooks are left out for no access, however safe.
        "-fsanitize=thread", "-Wno-tsan", "-U__SANITIZE_THREAD__",
        // Otherwise a struct that a call returns is stored unannounced.
        "-fsanitize=alignment", "-fno-sanitize-undefined-trap-on-error",
        // Declared arrays have no room round them for forbidden bytes.
        "-fsanitize=bounds",
        // Tells `if (a[i]) b = 0` from `b = a[i]`.
        "-fsanitize-coverage=trace-cmp",
        // No variable inherits another's poison.
        "-fstack-reuse=none",
        // The worker has its own of these.
        "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset", "-fno-builtin-bzero",
        // Hidden, the program's copies of inline functions cannot be displaced by the worker's.
        "-fvisibility-inlines-hidden", "-fno-plt"}) {
    options.debugFlags.push_back(fmt::format("-Xcompiler={}", flag));
  }
}

fs::path cudaLibraryFor(const toolchain::Toolkit& toolkit, Backend backend) {
  if (backend == Backend::Gpu) return {};
  const fs::path root = shareDir() / "stand_in";
  toolchain::HostBuild build{.kind = toolchain::HostBuild::Kind::SharedLibrary,
                             .includeDirs = {root}};
  for (const auto& entry : fs::directory_iterator(root / "cuda" / "libcudart")) {
    if (entry.path().extension() == ".cpp") build.sources.push_back(entry.path());
  }
  std::ranges::sort(build.sources);
  build.sources.push_back(lackingCalls(toolkit));
  return toolchain::buildCached(toolkit, build);
}

}  // namespace gridstride::cuda
