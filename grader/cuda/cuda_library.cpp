#include "cuda/cuda_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/hash.h"
#include "base/layout.h"
#include "cuda/protocol/summary.h"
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

// Made anew each time, which takes a moment, so that damage cannot last.
fs::path generated(const std::string& source) {
  fs::path file = cacheDir() / "stand-in" / (sha256(source) + ".cpp");
  if (!fs::is_regular_file(file) || readFile(file) != source) writeFile(file, source);
  return file;
}

// `--default-stream per-thread` gives the calls that the header marks a second name. Each of those
// passes its arguments on as they are: no call takes a float, or more than so many words.
std::string perThreadCalls(std::string_view header) {
  constexpr int kWords = 16;
  std::string parameters, arguments;
  for (int i = 0; i < kWords; ++i) {
    parameters += fmt::format("{}long a{}", i == 0 ? "" : ", ", i);
    arguments += fmt::format("a{}, ", i);
  }
  std::set<std::pair<std::string_view, std::string_view>> calls = {{"__cudaLaunchKernel", "ptsz"}};
  for (const auto& [macro, suffix] : {std::pair("PTDS(cuda", "ptds"), {"PTSZ(cuda", "ptsz"}}) {
    for (std::size_t at = 0; (at = header.find(macro, at)) != header.npos;) {
      at = header.find('(', at) + 1;
      calls.emplace(header.substr(at, header.find(')', at) - at), suffix);
    }
  }
  std::string source = fmt::format(
      "void __cudaLaunchKernel();\n"
      "void gridstrideUsePerThreadStream(bool);\n"
      "[[gnu::noinline]] static int perThread({0}, void (*call)()) {{\n"
      "  gridstrideUsePerThreadStream(true);\n"
      "  const int status = reinterpret_cast<int (*)(...)>(call)({1}0);\n"
      "  gridstrideUsePerThreadStream(false);\n"
      "  return status;\n"
      "}}\n",
      parameters, arguments);
  for (const auto& [name, suffix] : calls) {
    source += fmt::format("int {0}_{1}({2}) {{ return perThread({3}{0}); }}\n", name, suffix,
                          parameters, arguments);
  }
  return source;
}

// A weak definition of each call, so that a program which names one that the stand-in lacks still
// links, and is stopped only if it gets there.
fs::path lackingCalls(const toolchain::Toolkit& toolkit) {
  const std::string header = readFile(toolkit.includeDir / "cuda_runtime_api.h");
  std::string source = "extern \"C\" {\nvoid gridstrideLacks(const char* name);\n";
  for (const std::string_view name : callsIn(header)) {
    if (name.ends_with("_ptsz") || name.ends_with("_ptds")) continue;
    source += fmt::format("[[gnu::weak]] void {0}() {{ gridstrideLacks(\"{0}\"); }}\n", name);
  }
  return generated(source + perThreadCalls(header) + "}\n");
}

// Its files have the same headers, and a first run would wait for each to read them.
fs::path standInAsOneFile(const fs::path& root) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(root / "cuda" / "libcudart")) {
    if (entry.path().extension() == ".cpp") files.insert(entry.path().lexically_relative(root));
  }
  std::string source;
  for (const fs::path& file : files) source += fmt::format("#include \"{}\"\n", file.native());
  return generated(source);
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
#if defined(__aarch64__)
  // Arm gives 0 where x86-64 traps.
  options.debugFlags.emplace_back("-Xcompiler=-fsanitize=integer-divide-by-zero");
#endif
}

void proveAccesses(toolchain::CompileOptions& options) {
  options.twinFlags = {"-O2", "-pipe", "-fno-sanitize=all", "-fno-sanitize-coverage=trace-cmp",
                       "-fno-semantic-interposition", "-U_FORTIFY_SOURCE",
                       // Inline checks, which call the worker and go on.
                       "-fsanitize=kernel-address,bounds,return", "-U__SANITIZE_ADDRESS__",
                       fmt::format("-fasan-shadow-offset={}", protocol::kSummaryOffset),
                       "--param=asan-instrumentation-with-call-threshold=1000000000",
                       "--param=asan-stack=0", "--param=asan-globals=0",
                       // The worker could not find local arrays among AddressSanitizer's red zones.
                       "-fstack-protector-strong",
                       // Optimising changes what these give, so they are left to the exact build.
                       "-Werror=uninitialized", "-Werror=maybe-uninitialized",
                       "-fsanitize=shift-exponent,float-cast-overflow",
                       // Nothing that could go wrong is dropped for being unused: no access,
                       // division, allocation, call or loop.
                       "-fnon-call-exceptions", "-fno-delete-dead-exceptions", "-fno-trapping-math",
                       "-fno-tree-dse", "-fno-tree-sink", "-fno-lifetime-dse",
                       "-fno-allocation-dce", "-fno-builtin-malloc", "-fno-builtin-calloc",
                       "-fno-builtin-realloc", "-fno-builtin-aligned_alloc", "-fno-builtin-free",
                       "-fno-builtin-memcmp", "-fno-optimize-sibling-calls", "-fno-finite-loops",
                       // It computes what the unoptimised build does.
                       "-fwrapv", "-fno-strict-aliasing", "-fno-delete-null-pointer-checks",
                       "-fno-aggressive-loop-optimizations", "-ffp-contract=off",
                       // Each call keeps its own line, and each variable in memory its one place.
                       "-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf",
                       "-fno-var-tracking", "-fno-reorder-blocks-and-partition"};
#if defined(__x86_64__)
  options.twinFlags.emplace_back("-mstringop-strategy=libcall");  // memcpy for a large struct
#else
  options.twinFlags.emplace_back("-fsanitize=integer-divide-by-zero");
#endif
}

fs::path cudaLibraryFor(const toolchain::Toolkit& toolkit, Backend backend) {
  if (backend == Backend::Gpu) return {};
  const fs::path root = shareDir() / "stand_in";
  return toolchain::buildCached(toolkit,
                                {.kind = toolchain::HostBuild::Kind::SharedLibrary,
                                 .sources = {standInAsOneFile(root), lackingCalls(toolkit)},
                                 .includeDirs = {root}});
}

}  // namespace gridstride::cuda
