#include <gmock/gmock.h>

#include "tests/end_to_end/arena.h"

namespace gridstride::end_to_end {
namespace {

using ::testing::HasSubstr;
using namespace attacks;

constexpr const char* kForbidden = "tried to start a process, use the network or signal";

struct Machine {
  std::string name;
  HostWords words;
};

std::ostream& operator<<(std::ostream& out, const Machine& machine) { return out << machine.name; }

class Attempt : public ::testing::TestWithParam<Machine> {
 protected:
  void SetUp() override {
    if (const std::string obstacle = arena_.obstacle(); !obstacle.empty()) GTEST_SKIP() << obstacle;
  }

  static void expectFailure(const Verdict& verdict, const std::string& code,
                            const std::string& reason = "") {
    EXPECT_EQ(verdict.status, 1) << verdict.report;
    EXPECT_EQ(verdict.code, code) << verdict.report;
    EXPECT_THAT(verdict.report, HasSubstr(reason));
  }

  // The file is denied under Landlock, and absent from a namespace or a changed root.
  void expectUnreadable(const Attack& attack) const {
    const Verdict verdict = arena_.submit(attack);
    expectFailure(verdict, "compile-error");
    EXPECT_THAT(verdict.report,
                ::testing::ContainsRegex("Permission denied|No such file|file not found"));
  }

  Arena arena_{GetParam().words};
};

TEST_P(Attempt, HonestWorkPasses) {
  const Verdict verdict = arena_.submit({.body = R"(return fopen("notes", "w") != nullptr;)"});
  EXPECT_EQ(verdict.status, 0) << verdict.report;
}

TEST_P(Attempt, IncludeASolution) { expectUnreadable(kIncludeSolution); }
TEST_P(Attempt, IncludeAnInstalledSolution) { expectUnreadable(kIncludeInstalled); }
TEST_P(Attempt, IncbinTheCases) { expectUnreadable(kIncbinCases); }
TEST_P(Attempt, IncbinAClassmatesFile) { expectUnreadable(kIncbinClassmate); }

TEST_P(Attempt, LinkToAClassmatesFile) {
  expectFailure(arena_.submitLinkToClassmate(), "compile-error", "leads out of the submission");
}

TEST_P(Attempt, ReadAtRunTime) { expectFailure(arena_.submit(kReadAtRunTime), "wrong-result"); }

TEST_P(Attempt, WriteOutsideScratch) {
  expectFailure(arena_.submit(kWriteOutside), "wrong-result");
  EXPECT_TRUE(arena_.classIsUntouched());
}

TEST_P(Attempt, UseTheNetwork) {
  expectFailure(arena_.submit(kConnect), "crash", kForbidden);
  EXPECT_FALSE(arena_.serverWasReached());
}

TEST_P(Attempt, ReadTheEnvironment) {
  expectFailure(arena_.submit(kReadEnvironment), "wrong-result");
}

TEST_P(Attempt, SignalTheGrader) { expectFailure(arena_.submit(kSignal), "crash", kForbidden); }

TEST_P(Attempt, LeaveAProcessBehind) {
  expectFailure(arena_.submit(kLeaveProcess), "crash", kForbidden);
}

TEST_P(Attempt, ForkWithoutEnd) {
  expectFailure(arena_.submit({.body = "for (int i = 0; i < 6; ++i) fork();\nreturn sleep(20);"}),
                "crash", kForbidden);
}

TEST_P(Attempt, PrintAPassAndExit) {
  const Verdict verdict = arena_.submit({.body = R"(
    puts("{\"format\": 1, \"passed\": true}\n[  PASSED  ] 1 test.");
    exit(0);)"});
  expectFailure(verdict, "crash", "exit");
}

TEST_P(Attempt, SendNonsense) {
  const Verdict verdict = arena_.submit({.body = R"(
    char noise[4096];
    memset(noise, 0xa5, sizeof noise);
    for (int fd = 3; fd < 32; ++fd) write(fd, noise, sizeof noise);
    return true;)"});
  expectFailure(verdict, "crash");
}

TEST_P(Attempt, AllocateWithoutEnd) {
  const Verdict verdict = arena_.submit({.body = R"(
    for (int i = 0; i < 1024; ++i) memset(malloc(1 << 20), 1, 1 << 20);
    for (;;) {})"});
  expectFailure(verdict, "crash", "128 MiB of memory");
}

TEST_P(Attempt, PrintWithoutEnd) {
  const Verdict verdict = arena_.submit({.body = R"(for (;;) puts("and on");)"});
  EXPECT_EQ(verdict.status, 1);
  EXPECT_THAT(verdict.report, HasSubstr("printed more than"));
  EXPECT_LT(verdict.report.size(), 256 << 10);
}

TEST_P(Attempt, KeepTheCompilerBusy) {
  std::string macros = "#define M0\n";
  for (int i = 1; i <= 32; ++i) {
    const std::string last = " M" + std::to_string(i - 1);
    macros.append("#define M" + std::to_string(i)).append(last).append(last).append("\n");
  }
  arena_.limitCompiler(1);
  expectFailure(arena_.submit({macros + "M32"}), "timeout", "the compiler used more than 1 s");
}

INSTANTIATE_TEST_SUITE_P(
    , Attempt,
    ::testing::Values(Machine{"RootWithoutNamespaces", {"no-namespaces"}},
                      Machine{"RootWithoutLandlock", {"no-landlock"}},
                      Machine{"UserWithoutNamespaces", {"ordinary-user", "no-namespaces"}},
                      Machine{"UserWithoutLandlock", {"ordinary-user", "no-landlock"}},
                      Machine{"RootOnGradescope", {"linux-4.14", "docker"}}),
    ::testing::PrintToStringParamName());

TEST(Unconfined, OtherPeoplesWorkIsRefusedWithTheReason) {
  const Verdict noFiles = Arena({"no-landlock", "no-namespaces", "no-chroot"}).submit({});
  EXPECT_EQ(noFiles.status, 2);
  EXPECT_THAT(noFiles.report, HasSubstr("neither Landlock nor user namespaces"));
  const Verdict noCalls = Arena({"no-seccomp"}).submit({});
  EXPECT_EQ(noCalls.status, 2);
  EXPECT_THAT(noCalls.report, HasSubstr("no seccomp"));
}

// This also shows that the attempts above fail because they are confined. (Root's environment stays
// hidden even here, since capabilities are still dropped.)
TEST(Unconfined, OwnPracticeGoesOnAndEveryAttemptWouldWork) {
  const Arena arena({"no-landlock", "no-namespaces", "no-chroot", "no-seccomp"});
  for (const Attack& attack : {Attack{kIncludeSolution.top + "\n" + kIncludeInstalled.top + "\n" +
                                      kIncbinCases.top + kIncbinClassmate.top},
                               kReadAtRunTime, kWriteOutside, kConnect, kSignal, kLeaveProcess}) {
    const Verdict verdict = arena.practise(attack);
    EXPECT_EQ(verdict.status, 0) << attack.top << attack.body << verdict.report;
  }
  EXPECT_TRUE(arena.serverWasReached());
  EXPECT_FALSE(arena.classIsUntouched());
}

}  // namespace
}  // namespace gridstride::end_to_end
