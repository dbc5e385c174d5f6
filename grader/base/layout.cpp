#include "base/layout.h"

#include <cstdlib>

#include "base/error.h"
#include "base/files.h"

namespace gridstride {
namespace {

const fs::path& root() {
  static const fs::path path = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  return path;
}

fs::path pathFromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? fs::absolute(value) : fs::path();
}

}  // namespace

std::string_view graderVersion() { return GRIDSTRIDE_VERSION; }

fs::path graderProgram() { return root() / "bin/grader"; }

fs::path programDir() { return root() / "libexec"; }

fs::path libraryDir() { return root() / "lib/gridstride"; }

fs::path shareDir() { return root() / "share/gridstride"; }

fs::path cacheDir() {
  if (auto path = pathFromEnvironment("GRIDSTRIDE_CACHE"); !path.empty()) return path;
  if (auto path = pathFromEnvironment("XDG_CACHE_HOME"); !path.empty()) return path / "gridstride";
  if (auto path = pathFromEnvironment("HOME"); !path.empty()) return path / ".cache/gridstride";
  throw Error("there is no home folder to keep a cache in: set GRIDSTRIDE_CACHE to a folder");
}

}  // namespace gridstride
