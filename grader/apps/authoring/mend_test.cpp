#include <gmock/gmock.h>

#include "apps/authoring/handout.h"
#include "apps/authoring/init.h"
#include "apps/authoring/update.h"
#include "base/error.h"
#include "judge/grading/grader.h"
#include "tests/helpers/source_tree.h"

// Copies of the project's own course, with some files put back to what the first release had.
namespace gridstride::authoring {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Kind = Change::Kind;

constexpr const char* kTraffic = "solutions/common/host_traffic.h";
constexpr const char* kAddition = "solutions/common/vector_addition.h";
constexpr const char* kHarness = "solutions/lesson4/harness.cpp";
constexpr const char* kHeader = "solutions/lesson4/slow_addition.h";

MATCHER_P2(IsChange, kind, file, "") { return arg.kind == kind && arg.file == file; }

class Mend : public testing::Test {
 protected:
  void putBack(const std::string& name) const {
    writeFile(root / name,
              readFile(test::sourcePath("grader/apps/authoring/testdata/0.1.0") / (name + ".txt")));
  }

  // Returns course.yaml as it was.
  std::string putBackLesson4(const std::string& before, const std::string& lines) const {
    putBack(kHarness);
    putBack(kHeader);
    std::string manifest = readFile(root / "course.yaml"), old = manifest;
    writeFile(root / "course.yaml", old.insert(old.find(before, old.find("The speedup")), lines));
    return manifest;
  }

  report::Result grade(const std::string& name) const {
    const course::Course copy = course::loadCourse(root);
    return grading::Grader().grade(copy, copy.lesson(name), ours.lesson(name).solution,
                                   {.backend = Backend::Simulator, .ownPractice = true});
  }

  const course::Course ours = course::loadCourse(test::sourcePath());
  const TempDir scratch;
  const fs::path root = scratch / "copy";
};

TEST_F(Mend, ALessonThatUsesInternalsSaysSoInOneLineAndThenGrades) {
  initCourse(ours, root);
  putBack(kTraffic);
  putBack(kAddition);
  const std::vector<fs::path> work = {"exercises/lesson16.cu", "exercises/progress.json",
                                      "exercises/backups/lesson16.cu.1.bak"};
  for (const fs::path& name : work) writeFile(root / name, "mine");

  EXPECT_THAT(
      [&] { grade("lesson16"); },
      testing::ThrowsMessage<Error>(testing::StrEq(
          "lesson16 uses an older grader's internals (host_traffic.h:118): run `grader update`")));
  EXPECT_THAT(updateCopy(root, {}),
              ElementsAre(IsChange(Kind::Updated, kTraffic), IsChange(Kind::Updated, kAddition)));
  EXPECT_TRUE(grade("lesson16").passed);
  for (const fs::path& name : work) EXPECT_EQ(readFile(root / name), "mine");
  EXPECT_THAT(updateCopy(root, {}), IsEmpty());
}

TEST_F(Mend, ACourseLosesLesson4sHarnessAndFlagAndKeepsItsOtherEdits) {
  initCourse(ours, root);
  writeFile(root / "course.yaml", readFile(root / "course.yaml") + "# mine\n");
  const std::string manifest =
      putBackLesson4("    case_files:",
                     "    flags: [-Xcompiler=-fsanitize-coverage=trace-pc]  # counts the steps\n");
  const std::string before = readFile(root / "course.yaml");
  EXPECT_THAT(updateCopy(root, ours.root),
              ElementsAre(IsChange(Kind::Updated, "course.yaml"), IsChange(Kind::Removed, kHarness),
                          IsChange(Kind::Removed, kHeader)));
  EXPECT_EQ(readFile(root / "course.yaml"), manifest);
  EXPECT_EQ(readFile(fs::directory_iterator(root / "exercises/backups")->path()), before);
}

TEST_F(Mend, Lesson4sCasesFollowTheirHeaders) {
  constexpr const char* kCases = "solutions/lesson4/cases.cpp";
  initCourse(ours, root);
  putBack(kCases);
  EXPECT_THAT(updateCopy(root, {}), ElementsAre(IsChange(Kind::Updated, kCases)));
  EXPECT_EQ(readFile(root / kCases), readFile(ours.root / kCases));
}

TEST_F(Mend, AnotherLessonKeepsTheSameFlag) {
  initCourse(ours, root);
  std::string manifest = readFile(root / "course.yaml");
  const std::string flag = "    flags: [-Xcompiler=-fsanitize-coverage=trace-pc]\n";
  const std::string next = "- name: lesson5\n";
  writeFile(root / "course.yaml", manifest.insert(manifest.find(next) + next.size(), flag));
  putBackLesson4("    case_files:", flag);
  updateCopy(root, {});
  EXPECT_EQ(readFile(root / "course.yaml"), manifest);
}

TEST_F(Mend, AListOfFlagsThatHasGrownIsLeftWhole) {
  initCourse(ours, root);
  putBackLesson4(
      "    case_files:",
      "    flags:\n      - \"-Xcompiler=-fsanitize-coverage=trace-pc\"\n      - -DMINE\n");
  updateCopy(root, {});
  EXPECT_THAT(course::loadCourse(root).lesson("lesson4").flags, testing::Contains("-DMINE"));
}

TEST_F(Mend, SoDoesAHandoutThoughTheNewOneLacksTheLesson) {
  writeCopy(root, handoutFiles(ours, publicCourse(ours, {{"4", "16"}})));
  writeCopy(scratch / "week", handoutFiles(ours, publicCourse(ours, {{"1"}})));
  putBack(kTraffic);
  putBackLesson4("    limits:",
                 "    harness: \"solutions/lesson4/harness.cpp\"\n    flags:\n      - "
                 "\"-Xcompiler=-fsanitize-coverage=trace-pc\"\n");
  updateCopy(root, scratch / "week");
  const course::Course copy = course::loadCourse(root);
  EXPECT_THAT(copy.lesson("lesson4").flags, IsEmpty());
  EXPECT_TRUE(copy.lesson("lesson4").harness.empty());
  EXPECT_EQ(readFile(root / kTraffic), readFile(ours.root / kTraffic));
}

TEST_F(Mend, AnEditedFileIsNamedAndItsFolderLeftAlone) {
  initCourse(ours, root);
  putBack(kHarness);
  writeFile(root / "solutions/lesson4/coverage.h", "mine");
  const std::vector<Change> changes = updateCopy(root, {});
  ASSERT_THAT(changes, ElementsAre(IsChange(Kind::Kept, "solutions/lesson4/coverage.h")));
  EXPECT_TRUE(fs::equivalent(changes[0].other, ours.root / changes[0].file));
  EXPECT_EQ(readFile(root / changes[0].file), "mine");
  EXPECT_TRUE(fs::exists(root / kHarness));
}

}  // namespace
}  // namespace gridstride::authoring
