#include <elf.h>

#include <cstring>
#include <map>

#include "tests/helpers/small_class.h"

namespace gridstride::classroom {
namespace {

using test::SmallClass;
using testing::HasSubstr;
using testing::Not;

TEST_F(SmallClass, AnExportedWorkflowHoldsNothingPrivateAndStillGrades) {
  run(command({"export", "github", "repo"}));
  run(command({"export", "gitlab", "repo", "--lesson", "lesson1"}));
  EXPECT_THAT(read("repo/.gitlab-ci.yml"), HasSubstr("junit: grader-results/junit.xml"));
  EXPECT_TRUE(fs::exists(root() / "repo/.grading/bin/grader"));
  for (const fs::path& file : fs::recursive_directory_iterator(root() / "repo")) {
    if (!fs::is_regular_file(file)) continue;
    for (const char* secret : {"theAnswer", "secretName", "987654321", "The last hint"}) {
      EXPECT_EQ(readFile(file).find(secret), std::string::npos) << file << " holds " << secret;
    }
  }

  writeFile(root() / "repo/exercises/lesson1.cu", test::kRight);
  sandbox::Command all = command({"all", "."});
  all.argv.back() = ".grading/course";
  all.directory = root() / "repo";
  EXPECT_THAT(run(all), HasSubstr("8 of 8 points"));
}

TEST_F(SmallClass, AnExportReplacesNoPipelineOfTheInstructors) {
  writeFile(root() / "repo/.gitlab-ci.yml", "mine");
  run(command({"export", "gitlab", "repo"}), 2);
  EXPECT_EQ(read("repo/.gitlab-ci.yml"), "mine");
}

TEST_F(SmallClass, ActionlintAcceptsEveryWorkflow) {
  if (!sandbox::findProgram("actionlint")) GTEST_SKIP() << "actionlint is not on PATH";
  run(command({"export", "github", "repo"}));
  run({{"actionlint", "repo/.github/workflows/grade.yml",
        test::sourcePath(".github/workflows/ci.yml"),
        test::sourcePath(".github/workflows/release.yml"),
        test::sourcePath("docs/examples/class-matrix.yml")},
       sandbox::currentEnvironment(),
       root()});
}

TEST_F(SmallClass, TheGradescopeZipHasItsScriptsAndTheWholeLesson) {
  const std::vector<std::string> words = {"export", "gradescope",   "out",   "--lesson",
                                          "1",      "--micromamba", "client"};
  writeFile(root() / "client", "#!/bin/sh\n");
  run(command(words), 2);
  Elf64_Ehdr header{.e_machine = EM_X86_64};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  writeFile(root() / "client", {reinterpret_cast<const char*>(&header), sizeof header});
  writeFile(root() / "out/autograder.zip", test::zipOf({{"setup.sh", "mine"}}));
  run(command(words), 2);
  fs::rename(root() / "out/autograder.zip", root() / "out/handout.json");
  writeFile(root() / "out/course.yaml", "");
  run(command(words), 2);
  fs::remove_all(root() / "out");
  run(command(words));
  for (const auto& [minutes, status] : {std::pair{"41", 2}, std::pair{"20", 0}}) {
    std::vector<std::string> timed = words;
    timed.insert(timed.end(), {"--minutes", minutes});
    run(command(timed), status);
  }

  submissions::ArchiveReader zip(root() / "out/autograder.zip");
  std::map<std::string, bool> executable;
  while (const auto entry = zip.next()) {
    std::string contents;
    zip.read(entry->size, [&](std::string_view piece) { contents += piece; });
    writeFile(root() / "source" / entry->path, contents);
    executable[entry->path] = entry->executable;
  }
  for (const char* script :
       {"setup.sh", "run_autograder", "tools/micromamba", "gridstride/bin/grader"}) {
    EXPECT_TRUE(executable[script]) << script;
  }
  EXPECT_THAT(read("source/run_autograder"), HasSubstr("--jobs 1 --lesson lesson1"));
  EXPECT_THAT(read("source/run_autograder"), HasSubstr("minutes=20\n"));

  writeFile(root() / "submission/mine.cu", test::kRight);
  sandbox::Command all = command({"all", "submission", "--lesson", "lesson1", "--time-limit", "540",
                                  "--gradescope", "results.json"});
  all.argv.back() = "source/course";
  run(all);
  EXPECT_THAT(read("results.json"), HasSubstr("\"score\": 10"));
  EXPECT_THAT(read("results.json"), Not(HasSubstr("lesson2")));
}

}  // namespace
}  // namespace gridstride::classroom
