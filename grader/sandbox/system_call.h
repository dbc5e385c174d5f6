#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "base/error.h"

namespace gridstride::sandbox {

// Returns a system call's result, or throws "cannot <action>: <the system's reason>".
template <typename Result>
Result checked(Result result, const std::string& action) {
  if (result < 0) throw Error("cannot " + action + ": " + std::strerror(errno));
  return result;
}

inline void changeRoot(const char* folder) {
  const int result = ::chroot(folder) == 0 ? ::chdir("/") : -1;
  checked(result, "change the root");
}

}  // namespace gridstride::sandbox
