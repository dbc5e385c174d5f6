// The shipped course on the hosts that students and graders really have.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <string>
#include <vector>

#include "tests/end_to_end/arena.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::end_to_end {
namespace {

using ::testing::HasSubstr;

class KnownHost : public ::testing::Test {
 protected:
  void SetUp() override {
    const Installation& installation = Installation::get();
    fs::copy(installation.prefix() / "share/gridstride/course", course_,
             fs::copy_options::recursive);
  }

  sandbox::Outcome grader(const Arena& arena, std::vector<std::string> words) const {
    words.insert(words.begin(), Installation::get().grader());
    return arena.run(words);
  }

  void expectDoctor(const Arena& arena, const std::string& words) const {
    const sandbox::Outcome doctor = grader(arena, {"doctor"});
    EXPECT_EQ(doctor.status, 0) << doctor.out;
    EXPECT_THAT(std::regex_replace(doctor.out, std::regex(R"(\s+)"), " "), HasSubstr(words));
  }

  nlohmann::json gradeBoth(const Arena& arena, const fs::path& work, const char* first,
                           const char* second, int status) const {
    writeFile(work / "exercises/lesson1.cu",
              readFile(test::sourcePath("solutions/lesson1") / first));
    writeFile(work / "exercises/lesson2.cu",
              readFile(test::sourcePath("solutions/lesson2") / second));
    openToAll(folder_.path());
    const sandbox::Outcome outcome = grader(arena, {"all", work, "lesson1", "lesson2", "--course",
                                                    course_, "--backend", "sim", "--json"});
    EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
    return nlohmann::json::parse(outcome.out)["lessons"];
  }

  void expectMarks(const Arena& arena, const fs::path& work) const {
    gradeBoth(arena, work, "solution.cu", "solution.cu", 0);
    auto wrong = gradeBoth(arena, work, "wrong/no-guard.cu", "wrong/one-array-not-freed.cu", 1);
    EXPECT_EQ(wrong[0]["findings"][0]["code"], "out-of-bounds");
    EXPECT_EQ(wrong[1]["findings"][0]["code"], "leak");
    EXPECT_EQ(wrong[1]["score"], 8);
  }

  void expectToGradeOthers(const HostWords& host, const std::string& barrier) const {
    const Arena arena(host);
    if (const std::string obstacle = arena.obstacle(); !obstacle.empty()) GTEST_SKIP() << obstacle;
    expectDoctor(arena, "Confinement ok " + barrier);
    expectMarks(arena, folder_ / "submission");
  }

  TempDir folder_;
  fs::path course_ = folder_ / "course";
};

TEST_F(KnownHost, Gradescope) {
  expectToGradeOthers({"linux-4.14", "docker"}, "another user id, a changed root and seccomp");
}

TEST_F(KnownHost, Gvisor) {
  expectToGradeOthers({"no-landlock", "filter-only"}, "user namespaces");
}

TEST_F(KnownHost, Colab) { expectToGradeOthers({"no-landlock", "no-pivot"}, "user namespaces"); }

TEST_F(KnownHost, OneThatFailsAtTheLastStepStillGradesOwnWork) {
  const Arena arena({"no-landlock", "no-pivot", "no-chroot", "filter-only"});
  expectDoctor(arena, "Confinement warning your own exercises are graded");
  gradeBoth(arena, course_, "solution.cu", "solution.cu", 0);
}

}  // namespace
}  // namespace gridstride::end_to_end
