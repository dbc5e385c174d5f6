#pragma once

#include <system_error>

#include "base/files.h"
#include "sandbox/host.h"

namespace gridstride::test {

inline bool isInAChangedRoot(const fs::path& path) {
  std::error_code ignored;
  for (const auto& user : fs::directory_iterator(sandbox::kChangedRoots, ignored)) {
    for (const auto& root : fs::directory_iterator(user, ignored)) {
      if (fs::exists(root.path() / path.relative_path(), ignored)) return true;
    }
  }
  return false;
}

}  // namespace gridstride::test
