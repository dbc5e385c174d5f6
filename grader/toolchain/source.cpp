#include "toolchain/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "base/files.h"

namespace gridstride::toolchain {
namespace {

// By its letters, so "include0/../a.h" is in "include0": that may be a link to anywhere.
bool isSpelledIn(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

Source refused(std::string name, Message message, Message advice) {
  Finding finding{.code = Code::CompileError,
                  .message = std::move(message),
                  .where = {name, 0},
                  .advice = std::move(advice)};
  return {.name = std::move(name), .refusal = std::move(finding)};
}

// One byte more than the limit at most.
std::string readStart(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Error(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  std::string bytes(std::min<std::uintmax_t>(fs::file_size(file), kMaxSourceBytes + 1), '\0');
  in.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(in.gcount());
  return bytes;
}

}  // namespace

Source readSource(const fs::path& file, std::string name, const fs::path& within) {
  std::error_code problem;
  const fs::path real = fs::canonical(file, problem);
  // A link to nowhere gets the same answer, so that links cannot tell which files exist.
  const bool leadsAway =
      !within.empty() && (problem ? fs::is_symlink(file)
                                  : !isSpelledIn(real.native(), fs::canonical(within).native()));
  if (leadsAway) {
    return refused(std::move(name), msg("compile.file.link"), msg("compile.file.link.advice"));
  }
  if (problem) throw Error(fmt::format("cannot read {}: {}", file.string(), problem.message()));
  if (!fs::is_regular_file(real)) {
    throw Error(fmt::format("cannot read {}: it is not an ordinary file", file.string()));
  }

  std::string text = readStart(real);
  if (text.size() > kMaxSourceBytes) {
    return refused(std::move(name), msg("compile.file.large", {{"mib", kMaxSourceBytes >> 20}}),
                   msg("compile.file.large.advice"));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\0') != std::string::npos) {
    return refused(std::move(name), msg("compile.file.binary"), msg("compile.file.binary.advice"));
  }
  return {.name = std::move(name), .text = std::move(text)};
}

std::optional<std::string> SourceMap::displayName(std::string_view path) const {
  // ".." is resolved last: a folder of headers is reached through a link.
  fs::path absolute;
  for (const fs::path& part : fs::path(directory) / path) {
    if (part != ".") absolute /= part;
  }
  // A file that was copied for the compiler is reached through none.
  const auto copy =
      std::ranges::find(entries, absolute.lexically_normal().native(), &Entry::compiled);
  if (copy != entries.end() && !copy->shown.empty()) return copy->shown;

  const Entry* best = nullptr;
  for (const Entry& entry : entries) {
    if (isSpelledIn(absolute.native(), entry.compiled) &&
        (best == nullptr || entry.compiled.size() > best->compiled.size())) {
      best = &entry;
    }
  }
  if (best == nullptr || best->shown.empty()) return std::nullopt;
  if (absolute == best->compiled) return best->shown;
  const fs::path rest = fs::path(absolute.native().substr(best->compiled.size())).relative_path();
  return (best->shown / rest).lexically_normal();
}

}  // namespace gridstride::toolchain
