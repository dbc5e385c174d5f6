#include "tests/end_to_end/installation.h"

#include <gmock/gmock.h>

#include "base/layout.h"
#include "tests/helpers/source_tree.h"
#include "toolchain/toolkit.h"

namespace gridstride::end_to_end {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Runs the installed grader with an empty folder mounted over the checkout and its build. That
// needs namespaces, and a toolkit that is elsewhere.
sandbox::Outcome runInstalled(const fs::path& directory, std::vector<std::string> words) {
  const Installation& installation = Installation::get();
  const std::string checkout = fs::canonical(test::sourcePath()) / "";
  static const bool canHide =
      !toolchain::findToolkit().nvcc.native().starts_with(checkout) &&
      sandbox::run({.argv = {"unshare", "--map-root-user", "--mount", "true"},
                    .environment = sandbox::currentEnvironment()})
          .succeeded();
  words.insert(words.begin(), installation.grader());
  if (canHide) {
    words.insert(words.begin(),
                 {"unshare", "--map-root-user", "--mount", "sh", "-c",
                  R"(mount -t tmpfs none "$1" && mount -t tmpfs none "$0" && shift && exec "$@")",
                  checkout, graderProgram().parent_path().parent_path()});
  }
  return sandbox::run(installation.command(words, directory));
}

TEST(Installed, HasItsFilesAndStubsForExercises) {
  const fs::path share = Installation::get().prefix() / "share";
  for (const char* file :
       {"bash-completion/completions/grader", "gridstride/include/gridstride/cases.h",
        "gridstride/course/.clangd", "gridstride/source/bin/grader"}) {
    EXPECT_TRUE(fs::is_regular_file(share / file)) << file;
  }
  for (const auto& entry : fs::recursive_directory_iterator(share)) {
    EXPECT_FALSE(entry.is_symlink()) << entry;
  }
  EXPECT_THAT(readFile(share / "gridstride/course/exercises/lesson1.cu"), HasSubstr("TODO"));
}

// The tests after this one gain from what it leaves in the installation.
TEST(Installed, PrecompiledCasesSurviveAMoveButNotAChange) {
  const Installation& installation = Installation::get();
  const fs::path share = installation.prefix() / "share/gridstride";
  sandbox::Command precompile = installation.command(
      {installation.grader(), "all", "--prepare", "--lesson", "lesson1", "--lesson", "lesson3"},
      share / "course");
  precompile.environment.push_back("GRIDSTRIDE_PRECOMPILE_INTO=" +
                                   (share / "precompiled").string());
  ASSERT_EQ(sandbox::run(precompile).status, 0);

  const TempDir folder;
  const fs::path moved = folder / "moved again", copy = folder / "my course";
  fs::copy(installation.prefix(), moved, fs::copy_options::recursive);
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.begin(), moved / "bin/grader");
    sandbox::Command command = installation.command(words, fs::exists(copy) ? copy : folder.path());
    command.environment.push_back("GRIDSTRIDE_CACHE=" + (folder / "cache").string());
    return sandbox::run(command);
  };
  ASSERT_EQ(run({"init", copy}).status, 0);
  EXPECT_EQ(run({"lesson1"}).status, 1);
  // It has a harness, and runs on the stand-in.
  EXPECT_EQ(run({"lesson3", "solutions/lesson3/solution.cu"}).status, 0);
  const fs::path builds = folder / "cache/builds";
  EXPECT_TRUE(!fs::exists(builds) || fs::is_empty(builds)) << "something was compiled";

  writeFile(copy / "solutions/lesson3/adders.h", "#include <a_changed_header>\n");
  const sandbox::Outcome changed = run({"lesson3", "solutions/lesson3/solution.cu"});
  EXPECT_EQ(changed.status, 2);
  EXPECT_THAT(changed.err, HasSubstr("a_changed_header"));
}

TEST(Installed, AStudentCanStartFailAndPass) {
  const TempDir folder;
  const fs::path copy = folder / "my course";
  ASSERT_EQ(runInstalled(folder.path(), {"init", copy}).status, 0);
  EXPECT_EQ(runInstalled(copy, {"lesson1"}).status, 1);
  writeFile(copy / "exercises/lesson1.cu",
            readFile(test::sourcePath("solutions/lesson1/solution.cu")));
  const sandbox::Outcome solved = runInstalled(copy, {"lesson1"});
  EXPECT_EQ(solved.status, 0) << solved.out << solved.err;
}

TEST(Installed, AnInstructorCanAddAHostLesson) {
  const TempDir folder;
  const fs::path course = folder / "new course";
  ASSERT_EQ(runInstalled(folder.path(), {"init", "--empty", course}).status, 0);
  ASSERT_EQ(runInstalled(course, {"new", "squares", "--host"}).status, 0);
  const sandbox::Outcome graded =
      runInstalled(course, {"squares", "solutions/squares/solution.cu"});
  EXPECT_EQ(graded.status, 0) << graded.out << graded.err;
}

TEST(Installed, DoctorNamesAMissingToolkit) {
  const Installation& installation = Installation::get();
  sandbox::Command command = installation.command({installation.grader(), "doctor"}, "/");
  const sandbox::Outcome healthy = sandbox::run(command);
  EXPECT_EQ(healthy.status, 0);
  EXPECT_THAT(healthy.out, HasSubstr("CUDA " + toolchain::findToolkit().version));

  command.environment = {"GRIDSTRIDE_CUDA=/nowhere", "HOME=" + installation.home().string()};
  const sandbox::Outcome broken = sandbox::run(command);
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.out, HasSubstr("/nowhere is no CUDA toolkit"));
  EXPECT_THAT(broken.out, Not(HasSubstr("Ready")));
}

TEST(OldProcessor, GetsAMessageAndNoIllegalInstruction) {
  if (!USES_AVX2) GTEST_SKIP() << "this build does not use AVX2";
  if (!sandbox::findProgram("qemu-x86_64")) GTEST_SKIP() << "qemu-user is not installed";
  const sandbox::Outcome outcome =
      sandbox::run({.argv = {"qemu-x86_64", "-cpu", "Nehalem", graderProgram(), "--version"}});
  EXPECT_EQ(outcome.describe(Message::plain("it")).text(), "it exited with status 2");
  EXPECT_THAT(outcome.err, HasSubstr("needs a processor with AVX2"));
}

}  // namespace
}  // namespace gridstride::end_to_end
