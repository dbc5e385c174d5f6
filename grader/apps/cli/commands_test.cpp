#include "apps/cli/commands.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "apps/cli/completion.h"
#include "judge/course/keys.h"
#include "tests/helpers/run_grader.h"
#include "tests/helpers/sample_course.h"

// The commands that compile nothing.
namespace gridstride::cli {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Cli : public testing::Test, protected test::SampleCourse {
 protected:
  // Standard output and then standard error.
  std::string run(const std::vector<std::string>& words, int status = 0,
                  const std::string& input = {}) {
    const sandbox::Outcome outcome = test::runGrader(root(), words, input);
    EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
    return outcome.out + outcome.err;
  }
};

TEST_F(Cli, EveryCommandHasHelpAndAReservedName) {
  const std::string all = run({"--help"});
  for (const Command& command : commands()) {
    const std::string name(command.name);
    EXPECT_THAT(all, HasSubstr("grader " + name));
    EXPECT_THAT(run({name, "--help"}), HasSubstr("Usage: grader " + name));
    EXPECT_NE(course::objectionToName(name), "");
  }
}

TEST_F(Cli, BareGraderSaysWhatIsNext) {
  EXPECT_THAT(run({}), AllOf(HasSubstr("0 of 2 lessons passed"), HasSubstr("grader read lesson1"),
                             HasSubstr("Edit it:   exercises/lesson1.cu")));
  EXPECT_EQ(run({"list"}),
            "Beginnings\n> lesson1  First\n  lesson2  Second\n\n0 of 2 lessons passed.\n");
}

TEST_F(Cli, TheCourseIsFoundFromBelowOrByName) {
  EXPECT_THAT(test::runGrader(root() / "lessons", {"read", "2"}).out, HasSubstr("text of lesson2"));
  EXPECT_THAT(test::runGrader(outside(""), {"--course", root(), "read"}).out,
              HasSubstr("text of lesson1"));
  EXPECT_THAT(test::runGrader(outside(""), {"list"}).err,
              HasSubstr("no course.yaml in this folder"));
}

TEST_F(Cli, TheManualIsReadInAnyFolderUnlessTheCourseHasSuchAPage) {
  const auto manualIn = [](const fs::path& folder) {
    return test::runGrader(folder, {"read", "docs/students.md"}).out;
  };
  EXPECT_THAT(manualIn(outside("")), HasSubstr("Working through the course"));
  EXPECT_THAT(manualIn(root() / "lessons"), HasSubstr("Working through the course"));
  write("docs/students.md", "Our own");
  EXPECT_EQ(manualIn(root() / "lessons"), "Our own\n");
}

TEST_F(Cli, BadUsageEndsWithStatusTwoAndItsCause) {
  EXPECT_THAT(run({"lsit"}, 2), HasSubstr("Did you mean `grader list`?"));
  EXPECT_THAT(run({"leson1"}, 2), HasSubstr("Did you mean `lesson1`?"));
  EXPECT_THAT(run({"1", "absent.cu"}, 2), HasSubstr("there is no file absent.cu"));
  EXPECT_THAT(run({"1", "--backend", "cpu"}, 2), HasSubstr("not one of auto, sim, gpu"));
  EXPECT_THAT(run({"1", "--seed", "-1"}, 2), HasSubstr("takes a whole number"));
  EXPECT_THAT(run({"reset"}, 2), HasSubstr("LESSON is required"));
  EXPECT_THAT(run({"\x1b[2J"}, 2), Not(HasSubstr("\x1b")));
}

TEST_F(Cli, WithJsonAnErrorIsOneObjectToo) {
  for (const char* word : {"lesson9", "--nonsense"}) {
    const sandbox::Outcome outcome = test::runGrader(root(), {word, "--json"});
    const auto json = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(json["passed"], false);
    EXPECT_THAT(json["error"].get<std::string>(), HasSubstr(word));
  }
}

TEST_F(Cli, HintsAndTheSolutionAreHeldBack) {
  EXPECT_THAT(run({"hint"}), AllOf(HasSubstr("Ask yourself"), Not(HasSubstr("The idea"))));
  EXPECT_THAT(run({"hint", "Lesson1"}), AllOf(HasSubstr("The idea"), Not(HasSubstr("Nearly"))));
  EXPECT_THAT(run({"solution", "1"}, 1, "y\n"), Not(HasSubstr("theAnswer")));
  EXPECT_EQ(run({"solution", "1", "--force"}), kSolution);
}

TEST_F(Cli, AQuizWorksWithoutATerminal) {
  EXPECT_THAT(run({"quiz"}),
              AllOf(HasSubstr("When?"), HasSubstr("--answers"), Not(HasSubstr("Too late"))));
  EXPECT_THAT(run({"quiz", "1"}, 0, "B\r\nb\n"),
              AllOf(HasSubstr("b is right. That one"), HasSubstr("Not b. Too late."),
                    HasSubstr("1 of 2 right")));
  EXPECT_THAT(run({"quiz", "1", "--answers", "a,z"}, 2), HasSubstr("`z` is not one of"));
  EXPECT_THAT(run({"quiz", "1", "--answers", ", a"}), HasSubstr("2 of 2 right"));
  EXPECT_THAT(run({"list"}), HasSubstr("quiz 2 of 2"));
}

TEST_F(Cli, APageNeverReplacesWork) {
  write("exercises/lesson1.cu", "my work");
  fs::create_symlink("exercises/lesson1.cu", root() / "link.html");
  for (const char* file :
       {"exercises/lesson1.cu", "exercises/lesson2.cu", "course.yaml", "link.html"}) {
    EXPECT_THAT(run({"1", "--html", file}, 2), HasSubstr("will not replace"));
  }
}

TEST_F(Cli, ResetSaysWhereTheWorkIs) {
  write("exercises/lesson1.cu", "my work");
  EXPECT_THAT(run({"reset", "exercises/lesson1.cu"}),
              HasSubstr("exercises/backups/lesson1.cu.1.bak"));
  EXPECT_EQ(read("exercises/backups/lesson1.cu.1.bak"), "my work");
}

TEST_F(Cli, ACommandOfAnotherProgramIsBuiltWhenItIsRun) {
  const fs::path built = graderProgram().parent_path().parent_path(), copy = outside("build");
  fs::create_directories(copy / "bin");
  fs::copy(graderProgram(), copy / "bin");
  for (const char* folder : {"lib", "share"}) fs::create_symlink(built / folder, copy / folder);
  const auto runCopy = [&](std::vector<std::string> words, const std::string& script) {
    writeFile(outside("builder"), script);
    sandbox::Command command = test::graderCommand(root(), std::move(words));
    command.argv[0] = copy / "bin/grader";
    if (!script.empty()) {
      command.environment.push_back("GRIDSTRIDE_BUILDER=" + outside("builder").string());
    }
    const sandbox::Outcome outcome = sandbox::run(command);
    return outcome.out + outcome.err;
  };
  EXPECT_THAT(runCopy({"serve"}, ""), HasSubstr("cmake --build build --target grader-web"));
  EXPECT_THAT(runCopy({"serve"}, "exit 2"), HasSubstr("could not be built"));
  EXPECT_EQ(runCopy({"--help"}, "echo built"), run({"--help"}));
  EXPECT_EQ(runCopy({"--complete", "serve", "--"}, "echo built"), "--help\n");
  const std::string link =
      "ln -s '" + programDir().string() + "' '" + copy.string() + "'; echo \"built $1\"";
  EXPECT_EQ(runCopy({"help", "serve"}, link), "built grader-web\n" + run({"serve", "--help"}));
  EXPECT_THAT(runCopy({"--complete", "serve", "--"}, ""), HasSubstr("--port\n"));
}

TEST_F(Cli, CompletionKnowsCommandsOptionsAndLessons) {
  EXPECT_EQ(run({"--complete", "l"}), "lesson1\nlesson2\nlist\n");
  EXPECT_THAT(complete({"hint", "--course", root(), ""}), ElementsAre("lesson1", "lesson2"));
  EXPECT_THAT(complete({"1", "--backend", "s"}), ElementsAre("sim"));
  EXPECT_EQ(run({"--complete", "new", "--ho"}), "--host\n");
  EXPECT_EQ(run({"--complete", "serve"}), "serve\n");
  EXPECT_THAT(complete({"--course", root(), "lesson1", ""}), ElementsAre());
}

}  // namespace
}  // namespace gridstride::cli
