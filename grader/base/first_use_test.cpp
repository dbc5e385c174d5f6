#include "base/first_use.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/error.h"
#include "base/files.h"

namespace gridstride {
namespace {

TEST(FirstUse, AsksTheBuilderUntilATargetIsBuilt) {
  const TempDir folder;
  writeFile(folder / "my builder", R"(echo "$1" >> "$0.log"; [ "$1" != broken ])");
  requireBuilt("tutor");
  EXPECT_FALSE(fs::exists(folder / "my builder.log"));

  ::setenv("GRIDSTRIDE_BUILDER", (folder / "my builder").c_str(), 1);
  for (int attempt = 0; attempt < 2; ++attempt) {
    requireBuilt("tutor");
    EXPECT_THAT([] { requireBuilt("broken"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("broken, which this command")));
  }
  ::unsetenv("GRIDSTRIDE_BUILDER");
  EXPECT_EQ(readFile(folder / "my builder.log"), "tutor\nbroken\nbroken\n");
}

}  // namespace
}  // namespace gridstride
