#include "toolchain/build_key.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/hash.h"
#include "base/layout.h"
#include "base/text.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

// The one entry that stands for all of the toolkit's headers.
constexpr std::string_view kCudaEntry = "cuda";

// Whole seconds, which is all that an archive or a container's image keeps.
std::string stampOf(const fs::path& file) {
  struct stat status {};
  ::stat(file.c_str(), &status);
  return fmt::format("{} {}", status.st_size, status.st_mtime);
}

std::string hashOfInput(const fs::path& file) {
  return fs::is_regular_file(file) ? sha256(readFile(file)) : stampOf(file);
}

bool liesIn(std::string_view file, const fs::path& folder) {
  return file.starts_with(folder.native() + '/');
}

}  // namespace

bool isSharedLibrary(const fs::path& library) {
  return contains(library.filename().native(), ".so");
}

BuildKey::BuildKey(const Toolkit& toolkit, const HostBuild& build, Reach reach)
    : toolkit_(toolkit), reach_(reach), kind_(build.kind), recipe_(hashRecipe(build)) {
  for (const fs::path& source : build.sources) places_.push_back(source.parent_path() / "");
  for (const fs::path& folder : build.includeDirs) places_.push_back(folder / "");
  places_.push_back(shareDir() / "include" / "");
}

// A shared library counts by its name: what is built against it depends only on its headers.
std::string BuildKey::hashRecipe(const HostBuild& build) const {
  const bool here = reach_ == Reach::ThisMachine;
  std::string text = fmt::format("{}\n{} {}\n", graderVersion(), static_cast<int>(build.kind),
                                 build.includeDirs.size());
  if (here) {
    text += fmt::format("{}\n{}\n{}\n", shareDir().string(), toolkit_.key,
                        stampOf(toolkit_.hostCompiler));
  }
  for (const fs::path& source : build.sources) {
    text += (source.parent_path().filename() / source.filename()).string() + '\n';
    text += sha256(readFile(source));
  }
  for (const std::string& flag : build.flags) text += flag + '\0';
  for (const fs::path& library : build.libraries) {
    const fs::path name = here ? library : library.lexically_relative(libraryDir());
    text += (isSharedLibrary(library) ? name.string() : sha256(readFile(library))) + '\0';
  }
  return sha256(text).substr(0, 32);
}

bool BuildKey::isSystemFile(std::string_view file) const {
  return std::ranges::any_of(toolkit_.compilerFiles,
                             [&](const fs::path& folder) { return liesIn(file, folder); });
}

// Empty for a file that does not count.
std::string BuildKey::entryFor(const std::string& file) const {
  if (reach_ == Reach::ThisMachine && isSystemFile(file)) return file;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (file.starts_with(places_[i])) return fmt::format("{}:{}", i, after(file, places_[i]));
  }
  if (reach_ == Reach::Installation) {
    if (liesIn(file, toolkit_.includeDir)) return std::string(kCudaEntry);
    if (isSystemFile(file)) return {};
  }
  return fs::absolute(file);
}

std::string BuildKey::inputsOf(const std::vector<std::string>& files) const {
  std::set<std::string> entries;
  for (const std::string& file : files) entries.insert(entryFor(file));
  entries.erase("");
  std::string inputs;
  for (const std::string& entry : entries) inputs += entry + '\n';
  return inputs;
}

std::string BuildKey::stateOf(std::string_view entry) const {
  if (entry == kCudaEntry) return fmt::format("{}.{}", toolkit_.major, toolkit_.minor);
  if (entry.starts_with('/')) return isSystemFile(entry) ? stampOf(entry) : hashOfInput(entry);
  // A new file of the same name in an earlier place would now be read instead.
  const std::size_t found = leadingNumber(entry);
  const std::string name(after(entry, ":"));
  std::string state = hashOfInput(places_.at(found) + name);
  for (std::size_t i = 0; i < found; ++i) state += fs::exists(places_[i] + name) ? '1' : '0';
  return state;
}

std::string BuildKey::resultFor(std::string_view inputs) const {
  std::string state = recipe_;
  for (const std::string_view entry : splitLines(inputs))
    state.append(entry).append(stateOf(entry));
  const char* suffix[] = {"", ".so", ".o"};
  return sha256(state).substr(0, 32) + suffix[static_cast<int>(kind_)];
}

}  // namespace gridstride::toolchain
