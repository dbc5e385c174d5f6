#include "toolchain/conda_gcc.h"

#include <system_error>

#include "base/files.h"

namespace gridstride::toolchain {
namespace {

fs::path librariesBeside(const fs::path& compiler) {
  return fs::canonical(compiler).parent_path().parent_path() / "lib";
}

}  // namespace

// The package keeps gcc's own rules, from before it added the path, in lib/gcc/TRIPLET/VERSION.
std::vector<std::string> withoutEnvironmentPath(const fs::path& compiler) {
  const std::string name = fs::canonical(compiler).filename();
  const fs::path versions = librariesBeside(compiler) / "gcc" / name.substr(0, name.rfind('-'));
  std::error_code absent;
  for (const fs::path& version : fs::directory_iterator(versions, absent)) {
    const fs::path specs = version / "builtin.specs";
    if (fs::exists(specs, absent)) return {"-specs=" + specs.string()};
  }
  return {};
}

std::vector<std::string> withEnvironmentPath(const fs::path& compiler) {
  std::vector<std::string> options = withoutEnvironmentPath(compiler);
  if (!options.empty()) {
    options.insert(options.end(), {"-Xlinker", "-rpath", "-Xlinker", librariesBeside(compiler)});
  }
  return options;
}

}  // namespace gridstride::toolchain
