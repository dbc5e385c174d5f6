// The half of Compilation that lays out its scratch folder. nvcc hands its arguments to a shell
// and splits them at commas, so every path that it sees is a plain, relative one of our making.

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "base/text.h"
#include "toolchain/compilation.h"
#include "toolchain/libraries.h"

namespace gridstride::toolchain {
namespace {

bool isHostSource(const Source& source) {
  const std::string extension = lowerCase(fs::path(source.name).extension().native());
  return extension == ".c" || extension == ".cc" || extension == ".cpp" || extension == ".cxx";
}

// As near to the student's name as is safe, since __FILE__ and assert() show it.
std::string plainStem(const Source& source) {
  std::string stem = fs::path(source.name).stem().native().substr(0, 64);
  std::ranges::replace_if(
      stem, [](unsigned char c) { return c > 127 || (std::isalnum(c) == 0 && c != '-'); }, '_');
  return stem.empty() || stem.front() == '-' ? "_" + stem : stem;
}

fs::path orHere(const fs::path& folder) { return folder.empty() ? "." : folder; }

fs::path commonFolder(const std::vector<fs::path>& files) {
  fs::path common = files.empty() ? fs::path() : files.front().parent_path();
  for (const fs::path& file : files) {
    while (common.has_relative_path() &&
           file.lexically_relative(common).native().starts_with("../")) {
      common = common.parent_path();
    }
  }
  return common;
}

// Deep enough that no neighbour's ".." leaves the scratch folder.
fs::path workFolder(const std::vector<Neighbour>& neighbours) {
  std::ptrdiff_t levels = 0;
  for (const Neighbour& neighbour : neighbours) {
    levels = std::max(levels, std::ranges::count(fs::path(neighbour.place), ".."));
  }
  fs::path folder = "work";
  for (; levels > 0; --levels) folder /= "_";
  return folder;
}

}  // namespace

Compilation::Compilation(Toolkit toolkit, std::vector<Source> sources, CompileOptions options)
    : toolkit_(std::move(toolkit)), sources_(std::move(sources)), options_(std::move(options)) {
  const int card = options_.cardArchitecture();
  if (const Architecture wanted = options_.architectureFor(card); !wanted.runsOn(card)) {
    throw Error(
        msg("compile.architecture-above-card", {{"architecture", wanted.name()}, {"card", card}})
            .text());
  }
  map_.directory = scratch_ / workFolder(options_.neighbours);
  fs::create_directories(map_.directory);
  if (!options_.forbidden.empty()) options_.flags.emplace_back(kListHeaders);
  // These may lie inside a folder of the user's, and are still not the user's code.
  for (const fs::path& folder : toolkit_.compilerFiles) map_.entries.push_back({folder});
  for (const fs::path& folder : {scratch_.path(), shareDir()}) map_.entries.push_back({folder});
  // In this order, so that no file of the student's can take the place of one of the course's.
  snapshotNeighbours();
  snapshotSources();
  exposeHeaders();
}

void Compilation::snapshotNeighbours() {
  const auto at = [&](const fs::path& place) {
    return (map_.directory / place.relative_path()).lexically_normal();
  };
  for (const Neighbour& neighbour : options_.neighbours) {
    const fs::path file = at(neighbour.place);
    if (!neighbour.ofCourse && neighbour.sameAs.empty()) {
      writeFile(file, neighbour.source.text);
      map_.entries.push_back({file, neighbour.source.name});
      continue;
    }
    // A second copy would get past `#pragma once`.
    const fs::path meant =
        at(neighbour.ofCourse ? "course" / file.filename() : fs::path(neighbour.sameAs));
    writeFile(file, fmt::format("#include \"{}\"\n",
                                meant.lexically_relative(file.parent_path()).native()));
  }
}

void Compilation::snapshotSources() {
  const bool allCuda = options_.allCuda || std::ranges::all_of(sources_, isHostSource);
  for (const Source& source : sources_) {
    const std::string extension = isHostSource(source) && !allCuda
                                      ? lowerCase(fs::path(source.name).extension().native())
                                      : ".cu";
    std::string file = plainStem(source) + extension;
    while (std::ranges::count(files_, file) != 0) file.insert(0, "_");
    const fs::path snapshot = fs::path(map_.directory) / file;
    writeFile(snapshot, source.text);
    map_.entries.push_back({snapshot, source.name});
    files_.push_back(std::move(file));
  }
}

void Compilation::exposeHeaders() {
  const fs::path work = map_.directory;
  // The copies keep their places, so that one header can include another by a relative path.
  const fs::path top = commonFolder(options_.headers);
  for (const fs::path& header : options_.headers) {
    const fs::path copy = kHeaderCopies / header.lexically_relative(top);
    writeFile(work / copy, readFile(header));
    writeFile(work / "course" / header.filename(),
              fmt::format("#include \"../{}\"\n", copy.string()));
  }
  std::string includes;
  for (fs::path header : options_.preIncluded) {
    if (fs::exists(header)) {
      options_.includeDirs.push_back(header.parent_path());
      header = fmt::format("include{}", options_.includeDirs.size() - 1) / header.filename();
    }
    includes += fmt::format("#include \"{}\"\n", header.native());
  }
  if (!includes.empty()) writeFile(work / kPreIncluded, includes);
  for (std::size_t i = 0; i < options_.includeDirs.size(); ++i) {
    const fs::path shown = orHere(options_.includeDirs[i]);
    const fs::path real = fs::weakly_canonical(fs::absolute(shown));
    const fs::path link = work / fmt::format("include{}", i);
    fs::create_directory_symlink(real, link);
    map_.entries.push_back({link, shown});
    options_.readable.push_back(shown);
  }
  for (fs::path& path : options_.readable) {
    const fs::path shown = orHere(path);
    path = fs::weakly_canonical(fs::absolute(shown));
    map_.entries.push_back({path, shown});
  }
}

}  // namespace gridstride::toolchain
