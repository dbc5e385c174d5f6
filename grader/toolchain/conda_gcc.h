#pragma once

#include <filesystem>
#include <string>
#include <vector>

// conda-forge's gcc gives whatever it links a search path to its environment's libraries. conda
// writes that path into gcc's specs as it is, so a space in it fails every link.
namespace gridstride::toolchain {

// Options that link without that path. None for another gcc.
std::vector<std::string> withoutEnvironmentPath(const std::filesystem::path& compiler);

// Options that link with it, whatever characters it has. None for another gcc.
std::vector<std::string> withEnvironmentPath(const std::filesystem::path& compiler);

}  // namespace gridstride::toolchain
