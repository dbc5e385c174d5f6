#include "toolchain/host_build.h"

#include <gmock/gmock.h>

#include <future>

#include "base/error.h"
#include "base/files.h"
#include "sandbox/process.h"

namespace gridstride::toolchain {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class BuildCached : public ::testing::Test {
 protected:
  BuildCached() {
    if (const char* old = std::getenv("GRIDSTRIDE_CACHE")) oldCache_ = old;
    ::setenv("GRIDSTRIDE_CACHE", (folder_ / "my cache").c_str(), 1);
  }
  ~BuildCached() override { ::setenv("GRIDSTRIDE_CACHE", oldCache_.c_str(), 1); }

  HostBuild course(const std::string& name, int value) {
    const fs::path source = folder_ / name / "lesson/cases.cpp";
    writeFile(source, "#include \"../a $b.h\"\nint main() { return kValue; }\n");
    writeFile(folder_ / name / "a $b.h", "const int kValue = " + std::to_string(value) + ";\n");
    return {.sources = {source}};
  }

  static int statusOf(const HostBuild& build) {
    return sandbox::run({.argv = {buildCached(findToolkit(), build)}}).status;
  }

  TempDir folder_;
  std::string oldCache_;
};

TEST_F(BuildCached, NoticesAChangedHeader) {
  EXPECT_EQ(statusOf(course("a course", 3)), 3);
  EXPECT_EQ(statusOf(course("a course", 4)), 4);
}

TEST_F(BuildCached, CopiesOfACourseShareAResultOnlyIfTheyAreEqual) {
  const fs::path first = buildCached(findToolkit(), course("first", 3));
  EXPECT_EQ(buildCached(findToolkit(), course("copy", 3)), first);
  EXPECT_EQ(statusOf(course("fork", 5)), 5);
  EXPECT_EQ(sandbox::run({.argv = {first}}).status, 3);
}

TEST_F(BuildCached, NoticesAChangedFlag) {
  writeFile(folder_ / "a.cpp", "int main() { return VALUE; }");
  EXPECT_EQ(statusOf({.sources = {folder_ / "a.cpp"}, .flags = {"-DVALUE=1"}}), 1);
  EXPECT_EQ(statusOf({.sources = {folder_ / "a.cpp"}, .flags = {"-DVALUE=2"}}), 2);
}

TEST_F(BuildCached, AProgramFindsItsSharedLibrary) {
  writeFile(folder_ / "library.cpp", "int seven() { return 7; }");
  writeFile(folder_ / "main.cpp", "int seven(); int main() { return seven(); }");
  const fs::path library = buildCached(findToolkit(), {.kind = HostBuild::Kind::SharedLibrary,
                                                       .sources = {folder_ / "library.cpp"}});
  EXPECT_EQ(statusOf({.sources = {folder_ / "main.cpp"}, .libraries = {library}}), 7);
}

TEST_F(BuildCached, ManyCallersAtOnceAllGetTheWholeResult) {
  const HostBuild build = course("course", 9);
  std::vector<std::future<int>> callers(6);
  for (auto& caller : callers) caller = std::async(std::launch::async, statusOf, build);
  for (auto& caller : callers) EXPECT_EQ(caller.get(), 9);
}

TEST_F(BuildCached, AMistakeIsAnErrorWithItsLine) {
  writeFile(folder_ / "bad.cpp", "\nint x = y;");
  EXPECT_THAT([&] { statusOf({.sources = {folder_ / "bad.cpp"}}); },
              ThrowsMessage<Error>(HasSubstr("bad.cpp:2:")));
}

TEST_F(BuildCached, WhatTravelsNamesNoFolderOfThisMachine) {
  writeFile(folder_ / "library.cpp", "int seven() { return 7; }");
  writeFile(folder_ / "user.cpp", "int seven(); int eight() { return seven() + 1; }");
  constexpr auto kShared = HostBuild::Kind::SharedLibrary;
  const fs::path library = buildCached(
      findToolkit(),
      {.kind = kShared, .sources = {folder_ / "library.cpp"}, .flags = {"-Wl,-soname,seven.so"}});
  const HostBuild build{.kind = kShared, .sources = {folder_ / "user.cpp"}, .libraries = {library}};
  ::setenv("GRIDSTRIDE_PRECOMPILE_INTO", (folder_ / "ahead").c_str(), 1);
  const fs::path travels = buildCached(findToolkit(), build);
  ::unsetenv("GRIDSTRIDE_PRECOMPILE_INTO");

  EXPECT_EQ(travels.parent_path(), folder_ / "ahead");
  const auto namesTheFolder = HasSubstr(folder_.path().string());
  EXPECT_THAT(readFile(travels), ::testing::Not(namesTheFolder));
  EXPECT_THAT(readFile(buildCached(findToolkit(), build)), namesTheFolder);
}

TEST(TrimCache, DropsTheLeastRecentlyUsedButNothingInUse) {
  const TempDir folder;
  const auto make = [&](const char* name, int hoursAgo) {
    writeFile(folder / name, std::string(sandbox::kMiB, 'x'));
    fs::last_write_time(folder / name,
                        fs::file_time_type::clock::now() - std::chrono::hours(hoursAgo));
  };
  make("oldest", 100);
  make("old", 50);
  make("used again", 200);
  make("new", 1);
  ASSERT_TRUE(markUsed(folder / "used again"));

  trimCache(folder.path(), 3 * sandbox::kMiB);
  EXPECT_FALSE(fs::exists(folder / "oldest"));
  EXPECT_TRUE(fs::exists(folder / "old"));
  trimCache(folder.path(), 0);
  EXPECT_FALSE(fs::exists(folder / "old"));
  EXPECT_TRUE(fs::exists(folder / "used again") && fs::exists(folder / "new"));
}

TEST_F(BuildCached, ADamagedFileIsBuiltAgain) {
  const HostBuild build = course("course", 6);
  const fs::path result = buildCached(findToolkit(), build);
  std::string bytes = readFile(result);
  bytes[bytes.size() / 2] ^= 1;
  writeFile(result, bytes);
  EXPECT_NE(readFile(buildCached(findToolkit(), build)), bytes);
  for (const fs::path& file : fs::directory_iterator(buildCacheDir())) {
    if (file.extension() == ".inputs") writeFile(file, "99:nowhere\n");
  }
  EXPECT_EQ(statusOf(build), 6);
}

}  // namespace
}  // namespace gridstride::toolchain
