#pragma once

#include <filesystem>

// These look only at the names, so both must be absolute or both relative, with links resolved.
namespace gridstride {

// The file is the folder, or lies anywhere below it.
inline bool isAtOrBelow(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const std::filesystem::path inside = file.lexically_relative(folder);
  return !inside.empty() && *inside.begin() != "..";
}

inline bool isWithin(const std::filesystem::path& file, const std::filesystem::path& folder) {
  return isAtOrBelow(file, folder) && file.lexically_relative(folder) != ".";
}

}  // namespace gridstride
