#include "apps/authoring/handout.h"

#include <gmock/gmock.h>

#include "apps/authoring/check_files.h"
#include "apps/authoring/grader_sources.h"
#include "apps/authoring/init.h"
#include "apps/authoring/update.h"
#include "apps/student/exercise.h"
#include "apps/student/markdown.h"
#include "apps/student/progress.h"
#include "apps/student/study.h"
#include "sandbox/process.h"
#include "tests/helpers/sample_course.h"

namespace gridstride::authoring {
namespace {

using test::errorOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Handout : public testing::Test, protected test::SampleCourse {
 protected:
  fs::path handOut(const char* name, const HandoutOptions& options = {}) {
    return writeHandout(load(), outside(name), options).root;
  }
  static std::vector<std::string> lessonsOf(const fs::path& copy) {
    std::vector<std::string> names;
    for (const course::Lesson& lesson : course::loadCourse(copy).lessons)
      names.push_back(lesson.name);
    return names;
  }
};

TEST_F(Handout, HoldsOnlyWhatStudentsMayHave) {
  write("course.yaml", std::string("# SECRET comment\nprivate_seed: 987654321\n") + kHead + R"(
  - {name: lesson1, title: SECRET title, part: One}
  - name: lesson2
    title: Second
    hints: [a, b, SECRET hint]
    points: [{name: open, points: 1}, {name: SECRET points, points: 1, cases: [SECRET.*], private: true}]
)");
  for (const char* file : {"solutions/lesson2/wrong/a.cu", "solutions/lesson2/right/b.cu",
                           "solutions/lesson2/private_cases.cpp", "solutions/lesson2/notes.txt",
                           "lessons/lesson2/marking.md", "lessons/lesson1/lesson.md", ".git/config",
                           "exercises/lesson2.cu", "exercises/progress.json"}) {
    write(file, "SECRET");
  }
  write("lessons/lesson2/grid.svg", "picture");
  write("lessons/lesson2/more.md", "![](grid.svg)");
  fs::create_symlink(root() / "solutions/lesson2/solution.cu", root() / "lessons/lesson2/link.cu");
  write("lessons/lesson2/lesson.md",
        "[](more.md) [](link.cu) [](../lesson1/lesson.md) [](../../solutions/lesson2/notes.txt) "
        "[](../../course.yaml) [](../../.git/config) [](../../exercises/lesson2.cu)");

  const course::Course source = load();
  std::vector<std::string> names;
  for (const auto& [name, text] : handoutFiles(source, publicCourse(source, {{"2"}, true}))) {
    names.push_back(name);
    for (const char* secret : {"SECRET", "theAnswer", "987654321"}) {
      EXPECT_EQ(text.find(secret), std::string::npos) << name << " has " << secret;
    }
  }
  EXPECT_THAT(names, ElementsAre("course.yaml", "exercises/lesson2.cu", "handout.json",
                                 "lessons/lesson2/grid.svg", "lessons/lesson2/lesson.md",
                                 "lessons/lesson2/more.md", "lessons/lesson2/stub.cu",
                                 "solutions/lesson2/cases.cpp"));
}

constexpr const char* kPackedGrader = "bin/.gridstride.tar.gz";

// A grader that needs no build, and names the folders of its sources.
void packGrader(const fs::path& handout, const fs::path& source) {
  writeFile(handout / kPackedGrader,
            packed({{"bin/grader", "cd \"${0%/*}/..\"; echo * \"$@\""}, {source / "a.cpp", ""}}));
}

sandbox::Outcome runCarried(const fs::path& copy) {
  return sandbox::run({.argv = {copy / "bin/grader", "a b"},
                       .environment = sandbox::currentEnvironment(),
                       .mergeOutput = true});
}

TEST_F(Handout, ItAndAWorkingCopyCarryAllThatTheirReadmeNames) {
  initCourse(load(), outside("whole"));
  initCourse(course::loadCourse(handOut("copy")), outside("copy of copy"));
  for (const fs::path& copy : {outside("whole"), outside("copy"), outside("copy of copy")}) {
    EXPECT_THAT(student::linkedPaths(readFile(copy / "README.md")), ElementsAre("colab.ipynb"));
    for (const char* file :
         {"colab.ipynb", ".devcontainer/devcontainer.json", ".devcontainer/Dockerfile"}) {
      EXPECT_TRUE(fs::exists(copy / file)) << copy / file;
    }
    const std::string names = sandbox::run({.argv = {"tar", "-tf", copy / kPackedGrader},
                                            .environment = sandbox::currentEnvironment()})
                                  .out;
    for (const char* name : {"\nbin/lib/build.sh\n", "\ndocs/run.md\n", "\nCMakeLists.txt\n",
                             "\ngrader/apps/cli/main.cpp\n"}) {
      EXPECT_THAT(names, HasSubstr(name));
    }
    EXPECT_THAT(names, testing::Not(HasSubstr("/testdata/")));
  }
}

TEST_F(Handout, ItsGraderIsUnpackedWholeAndOnlyEverReplacedByALaterOne) {
  const fs::path missed = handOut("week 1", {{"1"}}), copy = handOut("my copy", {{"2"}});
  const fs::path later = handOut("later", {{"2"}});
  packGrader(later, "first");
  writeFile(later / "README.md", "On our cluster: module load gridstride");
  updateCopy(copy, later);
  EXPECT_EQ(runCarried(copy).out, "bin first a b\n");
  EXPECT_THAT(readFile(copy / "README.md"), HasSubstr("On our cluster"));

  writeFile(copy / ".gridstride/source/.gridstride/env/complete", "");
  packGrader(later, "second");
  updateCopy(copy, later);
  updateCopy(copy, missed);
  EXPECT_EQ(runCarried(copy).out, "bin second a b\n");
  EXPECT_TRUE(fs::exists(copy / ".gridstride/env/complete"));

  writeFile(copy / kPackedGrader, readFile(missed / kPackedGrader).substr(0, 1000));
  EXPECT_THAT(runCarried(copy).out, HasSubstr("could not be unpacked"));
  fs::remove(copy / kPackedGrader);
  EXPECT_THAT(runCarried(copy).out, HasSubstr("with its hidden files"));
}

TEST_F(Handout, ResetsItselfAndHasNoSolutionToShow) {
  const course::Course copy = course::loadCourse(handOut("copy", {{"lesson2"}}));
  const course::Lesson& lesson = copy.lessons.at(0);
  EXPECT_EQ(lesson.part, "Beginnings");
  writeFile(lesson.exercise, "my work");
  student::resetExercise(copy, lesson);
  EXPECT_EQ(readFile(lesson.exercise), kStub);
  EXPECT_THAT(errorOf([&] { student::revealSolution(copy, lesson, true); }),
              HasSubstr("without its solutions"));
}

TEST_F(Handout, RefusesToOverwriteOrToGiveAnAnswerAway) {
  writeFile(outside("full/.hidden"), "");
  EXPECT_THAT(errorOf([&] { handOut("full"); }), HasSubstr("not empty"));
  write("solutions/lesson1/right/other.cu", "another answer");
  setLessons("  - {name: lesson1, title: T, case_files: [solutions/lesson1/right/other.cu]}\n");
  EXPECT_THAT(errorOf([&] { handOut("copy"); }), HasSubstr("other.cu is an answer"));
  setLessons(kLessons);
  write("solutions/lesson2/solution.cu",
        kSolution + std::string("// BEGIN SOLUTION\n// above\n// END SOLUTION\n"));
  EXPECT_THAT(errorOf([&] { handOut("copy"); }), HasSubstr("its stub would be the answer"));
  EXPECT_FALSE(fs::exists(outside("copy")));
}

TEST_F(Handout, AnUpdateBringsFixesAndLessonsAndKeepsEdits) {
  const fs::path copy = handOut("copy");
  const course::Course old = course::loadCourse(copy);
  student::recordGrade(old, old.lessons[0], 10, true);
  const std::string progress = readFile(copy / "exercises/progress.json");
  writeFile(copy / "exercises/lesson1.cu", "my work");
  writeFile(copy / "exercises/lesson2.cu", "void f() {\r\n  // TODO\r\n}\r\n");
  writeFile(copy / "exercises/lesson3.cu", "mine already");
  writeFile(copy / "lessons/lesson1/lesson.md", "my notes");

  for (const std::string name : {"lesson1", "lesson2"}) {
    write("solutions/" + name + "/solution.cu",
          "// fixed\n" + read("solutions/" + name + "/solution.cu"));
    write("solutions/" + name + "/cases.cpp", "fixed");
    write("lessons/" + name + "/lesson.md", "fixed");
  }
  setLessons(kLessons + std::string("  - {name: lesson3, title: Third}\n"));
  std::vector<std::string> kept;
  for (const Change& change : updateCopy(copy, handOut("newer"))) {
    if (change.kind == Change::Kind::Kept) kept.push_back(change.file);
  }

  EXPECT_THAT(kept, ElementsAre("exercises/lesson1.cu", "exercises/lesson3.cu",
                                "lessons/lesson1/lesson.md"));
  EXPECT_EQ(readFile(copy / "exercises/lesson1.cu"), "my work");
  EXPECT_EQ(readFile(copy / "exercises/lesson3.cu"), "mine already");
  EXPECT_EQ(readFile(copy / "lessons/lesson1/lesson.md"), "my notes");
  EXPECT_EQ(readFile(copy / "exercises/progress.json"), progress);
  EXPECT_EQ(readFile(copy / "exercises/lesson2.cu"), std::string("// fixed\n") + kStub);
  EXPECT_EQ(readFile(copy / "lessons/lesson1/stub.cu"), std::string("// fixed\n") + kStub);
  EXPECT_EQ(readFile(copy / "solutions/lesson1/cases.cpp"), "fixed");
  EXPECT_THAT(lessonsOf(copy), ElementsAre("lesson1", "lesson2", "lesson3"));
}

TEST_F(Handout, WeeklyHandoutsAddUp) {
  const fs::path copy = handOut("copy", {{"1"}}), second = handOut("week 2", {{"2"}});
  updateCopy(copy, second);
  EXPECT_THAT(lessonsOf(copy), ElementsAre("lesson1", "lesson2"));
  EXPECT_THAT(updateCopy(copy, second), IsEmpty());
}

TEST_F(Handout, AnOlderHandoutIsRefusedButAMissedWeekIsAdded) {
  setLessons(
      "  - {name: lesson1, title: A, headers: tools.h}\n"
      "  - {name: lesson2, title: B, headers: tools.h}\n");
  write("tools.h", "old");
  const fs::path first = handOut("week 1", {{"1"}}), both = handOut("both");
  write("tools.h", "new");
  const fs::path copy = handOut("copy", {{"2"}});
  EXPECT_THAT(errorOf([&] { updateCopy(copy, both); }), HasSubstr("has an older lesson2"));
  EXPECT_FALSE(fs::exists(copy / "exercises/lesson1.cu"));
  updateCopy(copy, first);
  EXPECT_THAT(lessonsOf(copy), testing::UnorderedElementsAre("lesson1", "lesson2"));
  EXPECT_EQ(readFile(copy / "tools.h"), "new");
  updateCopy(copy, handOut("fixed", {{"1"}}));
  EXPECT_THAT(errorOf([&] { updateCopy(copy, first); }), HasSubstr("has an older lesson1"));
}

TEST_F(Handout, ACopyOfVersion010IsUpdatedAndOnlyItsStricterLessonIsUnpassed) {
  const fs::path copy = outside("copy"), undated = outside("undated");
  for (const fs::path& folder : {copy, undated})
    writeCopy(folder, handoutFiles(load(), publicCourse(load(), {})));
  ASSERT_THAT(readFile(copy / "handout.json"), testing::Not(HasSubstr("written")));
  const std::string passed = R"({"answers":[1],"attempted":true,"best_score":10,"hints_shown":1,)"
                             R"("passed":true,"solution_shown":false})";
  writeFile(copy / "exercises/progress.json",
            R"({"format":1,"lessons":{"lesson1":)" + passed + R"(,"lesson2":)" + passed + "}}");

  write("solutions/lesson1/cases.cpp", "stricter();");
  write("solutions/lesson2/cases.cpp", "// reworded");
  updateCopy(copy, handOut("newer"));
  const course::Course course = course::loadCourse(copy);
  const student::Progress progress = student::loadProgress(course);
  EXPECT_TRUE(progress.of(course.lessons[0]).outdated);
  EXPECT_EQ(progress.of(course.lessons[0]).hintsShown, 1);
  EXPECT_TRUE(progress.of(course.lessons[1]).passed);
  packGrader(copy, "new");
  EXPECT_EQ(runCarried(copy).out, "bin new a b\n");
  EXPECT_THAT(errorOf([&] { updateCopy(copy, undated); }), HasSubstr("has an older lesson1"));
}

TEST_F(Handout, AHarnessThatWasDroppedIsNoLongerUsed) {
  write("solutions/lesson1/harness.cpp", "");
  const fs::path copy = handOut("copy");
  EXPECT_FALSE(course::loadCourse(copy).lessons.at(0).harness.empty());
  fs::remove(root() / "solutions/lesson1/harness.cpp");
  updateCopy(copy, handOut("newer"));
  EXPECT_TRUE(course::loadCourse(copy).lessons.at(0).harness.empty());
}

TEST_F(Handout, AnUpdateMendsABrokenCopyAndKeepsItsManifest) {
  const fs::path copy = handOut("copy");
  writeFile(copy / "course.yaml", "oops: [");
  fs::remove(copy / "solutions/lesson1/cases.cpp");
  updateCopy(copy, handOut("newer"));
  EXPECT_THAT(lessonsOf(copy), ElementsAre("lesson1", "lesson2"));
  EXPECT_EQ(readFile(copy / "exercises/backups/course.yaml.1.bak"), "oops: [");
}

TEST_F(Handout, AnUpdateGoesOnlyFromAHandoutToItsCopy) {
  const fs::path copy = handOut("copy");
  EXPECT_THAT(errorOf([&] { updateCopy(copy, root()); }), HasSubstr("is a whole course, with"));
  EXPECT_THAT(errorOf([&] { updateCopy(root(), copy); }), HasSubstr("only a handout can be"));
  EXPECT_THAT(errorOf([&] { updateCopy(copy, outside("x.zip")); }), HasSubstr("Unpack"));
  write("course.yaml", "format: 1\ntitle: Other\nlessons: [{name: lesson3, title: T}]\n");
  EXPECT_THAT(errorOf([&] { updateCopy(copy, handOut("other")); }), HasSubstr("another course"));
}

TEST_F(Handout, WhatTheCasesIncludeIsAsPublicAsTheyAre) {
  write("solutions/lesson1/cases.cpp", "#include \"gtest/gtest.h\"\n # include \"../tools.h\"\n");
  write("solutions/tools.h", "#include \"tools.h\"\n#include \"deep/more.h\" // why\n");
  write("solutions/deep/more.h", "");
  write("solutions/lesson1/private_cases.cpp", "#include \"../tools.h\"\n#include \"exam.h\"\n");
  write("solutions/lesson1/exam.h", "first");
  const course::Course source = load();
  const Files files = handoutFiles(source, publicCourse(source, {}));
  EXPECT_TRUE(files.contains("solutions/deep/more.h"));
  EXPECT_FALSE(files.contains("solutions/lesson1/exam.h"));
  EXPECT_THAT(findStrays(source, {root() / "solutions/lesson1"}), IsEmpty());

  const std::string before = course::lessonHash(source, source.lessons[0]);
  write("solutions/lesson1/exam.h", "second");
  EXPECT_NE(course::lessonHash(source, source.lessons[0]), before);
  writeFile(outside("x.h"), "");
  write("solutions/deep/more.h", "\n#include \"../../../x.h\"");
  EXPECT_THAT(errorOf([&] { handOut("copy"); }),
              HasSubstr("solutions/deep/more.h:2: ../../../x.h leaves the course"));
}

TEST_F(Handout, NoAnswerGoesOutUnderAnotherName) {
  write("lessons/lesson1/lesson.md", "[An example](example.cu)");
  write("lessons/lesson1/example.cu", read("solutions/lesson2/solution.cu"));
  EXPECT_THAT(errorOf([&] { handOut("copy"); }), HasSubstr("as lessons/lesson1/example.cu"));
  write("lessons/lesson1/example.cu", "  // BEGIN SOLUTION\r\nhelper();\r\n// END SOLUTION\r\n");
  EXPECT_THAT(errorOf([&] { handOut("copy"); }), HasSubstr("markers work only in"));
  write("lessons/lesson1/example.cu", "");
  write("solutions/lesson1/cases.cpp", "#include \"solution.cu\"");
  EXPECT_THAT(errorOf([&] { handOut("copy"); }), HasSubstr("solution.cu is an answer"));
}

TEST_F(Handout, WorkFollowsAnExerciseThatHasMoved) {
  const fs::path copy = handOut("copy");
  writeFile(copy / "exercises/lesson1.cu", "my work");
  setLessons("  - {name: lesson1, title: T, exercise: labs/one.cu}\n");
  updateCopy(copy, handOut("newer"));
  EXPECT_EQ(readFile(course::loadCourse(copy).lessons.at(0).exercise), "my work");
  EXPECT_EQ(readFile(copy / "exercises/lesson1.cu"), "my work");
}

}  // namespace
}  // namespace gridstride::authoring
