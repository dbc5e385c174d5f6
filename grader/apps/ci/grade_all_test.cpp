#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <string>

#include "tests/helpers/small_class.h"

namespace gridstride::classroom {
namespace {

using test::SmallClass;
using testing::HasSubstr;
using testing::Not;

TEST_F(SmallClass, AllIgnoresTheStudentsOwnCourse) {
  test::writeFiles(root() / "repo", {{"exercises/lesson1.cu", test::kUnguarded},
                                     {"course.yaml", "lessons: nonsense"},
                                     {"solutions/lesson1/cases.cpp", "// no cases, no failures"}});
  const std::string printed = run(command({"all", "repo", "--json"}), 1);
  EXPECT_EQ(printed, read("grader-results/results.json"));
  const auto json = nlohmann::json::parse(printed);
  EXPECT_EQ(json["score"], 4);
  EXPECT_EQ(json["max_score"], 15);
  EXPECT_EQ(json["lessons"][1]["status"], "missing");
  EXPECT_THAT(read("grader-results/junit.xml"), HasSubstr("exercises/lesson1.cu:3: out-of-bounds"));
  for (const char* secret : {"secretName", "987654321"})
    EXPECT_THAT(printed, Not(HasSubstr(secret)));
}

TEST_F(SmallClass, AllAnnotatesTheStudentsLinesUnderGitHubActions) {
  writeFile(root() / "hw/exercises/lesson1.cu", test::kUnguarded);
  sandbox::Command all = command({"all", "hw", "lesson1"});
  all.environment.insert(all.environment.end(),
                         {"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + root().string(),
                          "GITHUB_STEP_SUMMARY=" + (root() / "summary.md").string()});
  const std::string printed = run(all, 1);
  EXPECT_TRUE(printed.starts_with("::stop-commands::"));
  EXPECT_THAT(
      printed,
      HasSubstr(
          "::\n::error file=hw/exercises/lesson1.cu,line=3,title=lesson1%3A out-of-bounds::"));
  EXPECT_THAT(read("summary.md"), HasSubstr("4 of 10 points"));
}

TEST_F(SmallClass, AllGivesEachLessonItsTurnAndNoMarkToOneThatRunsOut) {
  std::string macros = "#define M0\n";
  for (int i = 1; i <= 32; ++i) macros += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
  test::writeFiles(root() / "slow",
                   {{"lesson1.cu", macros + "M32"}, {"lesson2.cu", macros + "M32"}});
  run(command({"all", "slow", "--time-limit", "2", "--gradescope", "results.json"}), 2);
  const auto json = nlohmann::json::parse(read("results.json"));
  ASSERT_EQ(json["tests"].size(), 2);
  for (const auto& lesson : json["tests"]) {
    EXPECT_FALSE(lesson.contains("score"));
    EXPECT_THAT(lesson["output"].get<std::string>(), HasSubstr("its share of the time limit"));
  }
  EXPECT_THAT(json["output"].get<std::string>(), HasSubstr("lesson2 ran out of time"));
}

TEST_F(SmallClass, AllFollowsNoLinkToTheSolution) {
  fs::create_directories(root() / "upload");
  fs::create_symlink(root() / "course/solutions/lesson1/solution.cu", root() / "upload/lesson1.cu");
  EXPECT_THAT(run(command({"all", "upload", "1"}), 1), HasSubstr("lesson1.cu is refused"));
}

}  // namespace
}  // namespace gridstride::classroom
