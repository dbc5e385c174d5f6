#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The commands that `nvcc -c --keep` runs one after another, as its --dryrun prints them. The
// device's and the host's do not depend on each other, so they can have a core each.
namespace gridstride::toolchain {

struct Steps {
  std::vector<std::string> environment;   // NAME=value, for all of them
  std::vector<std::string> device, host;  // both are empty for a file of host code
  std::string compiler;                   // the last, which makes the object; less its -o

  // One half would write this file and the other read it. Here neither writes it.
  std::filesystem::path moduleIdFile;

  // Shell commands for all but `compiler`. What the device's half says goes to `log`, and the
  // headers that the host's half reads go to `rule`.
  std::string bothHalves(const std::filesystem::path& log, const std::filesystem::path& rule) const;
};

// Nothing if the listing has any other form, as a later nvcc's may.
std::optional<Steps> readSteps(std::string_view listing);

// A name in the form of nvcc's own, which keeps a file's private names apart from the others'.
std::string moduleId(std::string file, std::size_t index);

}  // namespace gridstride::toolchain
