#include "toolchain/conda_gcc.h"

#include <gmock/gmock.h>

#include "base/files.h"

namespace gridstride::toolchain {
namespace {

TEST(CondaGcc, GetsItsSearchPathAsOneArgumentAndAnotherGccGetsNothing) {
  const TempDir folder;
  const fs::path prefix = fs::canonical(folder.path()) / "an env";
  const fs::path compiler = prefix / "bin/x86_64-conda-linux-gnu-g++";
  const fs::path specs = prefix / "lib/gcc/x86_64-conda-linux-gnu/14.4.0/builtin.specs";
  writeFile(compiler, "");
  writeFile(specs.parent_path() / "specs", "");
  EXPECT_THAT(withEnvironmentPath(compiler), ::testing::IsEmpty());

  writeFile(specs, "");
  const std::string option = "-specs=" + specs.string();
  EXPECT_THAT(withoutEnvironmentPath(compiler), ::testing::ElementsAre(option));
  EXPECT_THAT(
      withEnvironmentPath(compiler),
      ::testing::ElementsAre(option, "-Xlinker", "-rpath", "-Xlinker", (prefix / "lib").string()));
}

}  // namespace
}  // namespace gridstride::toolchain
