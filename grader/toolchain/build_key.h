#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/host_build.h"

namespace gridstride::toolchain {

// Where a result is good.
enum class Reach {
  // Every header counts, with the compiler and the places of the toolkit and the grader.
  ThisMachine,
  // Wherever the installation that it comes with is put. Like the grader's own libraries, it
  // outlasts
  // a change of the compiler and the system's headers. CUDA's structs change between releases, so
  // the release counts if one of its headers was read.
  Installation,
};

// Names a build's files. A recipe has a list of the inputs that it last read, and a result for each
// state that those have had. Files near the sources are listed by their place, not their path, so
// that copies of a course share their results.
class BuildKey {
 public:
  // The build's paths must be absolute and normal.
  BuildKey(const Toolkit& toolkit, const HostBuild& build, Reach reach);

  Reach reach() const { return reach_; }

  // A hash of all that is known without compiling.
  const std::string& recipe() const { return recipe_; }

  // The list of inputs, one on a line, for the files that the compiler read.
  std::string inputsOf(const std::vector<std::string>& files) const;

  // The result's file name, for what the listed inputs hold now. Throws if the list is damaged.
  std::string resultFor(std::string_view inputs) const;

 private:
  std::string hashRecipe(const HostBuild& build) const;
  bool isSystemFile(std::string_view file) const;
  std::string entryFor(const std::string& file) const;
  std::string stateOf(std::string_view entry) const;

  const Toolkit& toolkit_;
  Reach reach_;
  HostBuild::Kind kind_;
  std::vector<std::string> places_;
  std::string recipe_;
};

bool isSharedLibrary(const std::filesystem::path& library);

}  // namespace gridstride::toolchain
