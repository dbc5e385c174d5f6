#include "toolchain/libraries.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "toolchain/diagnostics.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

struct Library {
  std::string_view key, title;
  std::string_view headers;  // how their paths begin, below the folder of headers
  bool isLinked = false;     // the names of its functions begin with its key
};

constexpr Library kLibraries[] = {
    {"thrust", "Thrust", "thrust/"},
    {"cub", "CUB", "cub/"},
    {"libcu++", "libcu++", "cuda/"},
    {"cooperative_groups", "cooperative groups", "cooperative_groups"},
    {"wmma", "WMMA", "mma.h"},
    {"wmma", "WMMA", "crt/mma.h"},
    {"cublas", "cuBLAS", "cublas", true},
    {"cudnn", "cuDNN", "cudnn", true},
    {"cufft", "cuFFT", "cufft", true},
    {"curand", "cuRAND", "curand", true},
    {"cusolver", "cuSOLVER", "cusolver", true},
    {"cusparse", "cuSPARSE", "cusparse", true},
    {"npp", "NPP", "npp", true},
};

const Library* findLibrary(std::span<const std::string> forbidden, const auto& matches) {
  const auto* found = std::ranges::find_if(kLibraries, [&](const Library& library) {
    return std::ranges::count(forbidden, library.key) > 0 && matches(library);
  });
  return found != std::end(kLibraries) ? found : nullptr;
}

// "thrust/reduce.h", wherever the toolkit keeps it.
std::string nameOfHeader(std::string_view path) {
  constexpr std::string_view kFolder = "/include/", kCccl = "cccl/";
  const std::string normal = fs::path(path).lexically_normal();
  const std::size_t at = normal.rfind(kFolder);
  const std::string name = at == std::string::npos ? "" : normal.substr(at + kFolder.size());
  return name.starts_with(kCccl) ? name.substr(kCccl.size()) : name;
}

// The tree has no lines. This only chooses where the finding is shown.
int lineThatIncludes(const fs::path& file, const std::string& header) {
  std::error_code absent;
  const std::string text = fs::is_regular_file(file, absent) ? readFile(file) : "";
  int number = 0;
  for (const std::string_view line : splitLines(text)) {
    ++number;
    if (trim(line).starts_with('#') && contains(line, header)) return number;
  }
  return 0;
}

}  // namespace

std::optional<Finding> forbiddenHeader(std::string_view header,
                                       std::span<const std::string> forbidden) {
  const Library* library =
      findLibrary(forbidden, [&](const Library& it) { return header.starts_with(it.headers); });
  if (library == nullptr) return std::nullopt;
  return Finding{
      .code = Code::Requirement,
      .message = msg("compile.forbidden.header", {{"library", library->title}, {"name", header}}),
      .advice = msg("compile.forbidden.advice")};
}

std::optional<Finding> takeForbiddenHeader(std::string& output, std::string_view sourceFile,
                                           std::span<const std::string> forbidden,
                                           const SourceMap& map) {
  if (forbidden.empty()) return std::nullopt;
  std::optional<Finding> finding;
  std::string rest;
  std::vector<std::string_view> open = {sourceFile};  // the files that led to the present one
  bool listsGuards = false;
  for (const std::string_view line : splitLines(output)) {
    // After its tree, gcc lists the headers that have no guard.
    listsGuards = line.starts_with("Multiple include guards") ||
                  (listsGuards && !contains(line, ": ") && !line.starts_with(' '));
    const std::size_t depth = line.find_first_not_of('.');
    if (depth == 0 || depth > open.size() || line[depth] != ' ') {
      if (!listsGuards) rest.append(line).push_back('\n');
      continue;
    }
    const std::string_view path = line.substr(depth + 1), includer = open[depth - 1];
    open.resize(depth);
    open.push_back(path);
    const std::string header = nameOfHeader(path);
    std::optional<Finding> use = forbiddenHeader(header, forbidden);
    if (finding || !use || map.displayName(path)) continue;
    const std::optional<std::string> shown = map.displayName(includer);
    if (!shown) continue;
    finding = std::move(use);
    finding->where = {*shown, lineThatIncludes(fs::path(map.directory) / includer, header)};
  }
  output = std::move(rest);
  return finding;
}

std::optional<Finding> forbiddenCall(std::string_view output,
                                     std::span<const std::string> forbidden) {
  for (const std::string_view line : splitLines(output)) {
    const std::string_view symbol = before(after(line, "undefined reference to `"), "'");
    const Library* library = findLibrary(forbidden, [&](const Library& it) {
      return it.isLinked && symbol.starts_with(it.key) && !contains(symbol, "(");
    });
    if (library == nullptr) continue;
    return Finding{.code = Code::Requirement,
                   .message = msg("compile.forbidden.call",
                                  {{"library", library->title}, {"name", firstLines(symbol, 1)}}),
                   .advice = msg("compile.forbidden.advice")};
  }
  return std::nullopt;
}

}  // namespace gridstride::toolchain
