#include "sandbox/policy.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <csignal>
#include <set>
#include <string>

#include "base/files.h"
#include "base/layout.h"
#include "sandbox/host.h"
#include "sandbox/process.h"
#include "sandbox/scratch.h"
#include "tests/helpers/changed_roots.h"

namespace gridstride::sandbox {
namespace {

using namespace std::chrono_literals;

// CMake runs these again on hosts that lack something, which tests the other barriers.
class Confined : public ::testing::TestWithParam<Role> {
 protected:
  void SetUp() override {
    if (!diagnoseHost().canConfine()) GTEST_SKIP() << diagnoseHost().obstacle().text();
    writeFile(secret_, "secret");
    writeFile(granted_, "granted");
  }

  Command command(const std::string& action, const std::string& argument = "") const {
    return {.argv = {libraryDir().parent_path().parent_path() / "tests/probe", action, argument},
            .directory = scratch_.path(),
            .limits = limits_,
            .policy = Policy{GetParam(), {granted_, BUILD_LIBRARY_DIR}, scratch_.path()}};
  }
  Outcome attempt(const std::string& action, const std::string& argument = "") const {
    return run(command(action, argument));
  }

  // The action works for a plain child, so it is the confinement that stops it.
  void expectDenied(const std::string& action, const std::string& argument = "") const {
    Command tried = command(action, argument);
    const Outcome confined = run(tried);
    EXPECT_TRUE(confined.ending == Ending::ForbiddenCall || confined.status == 1)
        << action << " " << confined.describe(Message::plain("it")).text();
    tried.policy.reset();
    EXPECT_TRUE(run(tried).succeeded()) << action << " does not work even unconfined";
  }

  bool isWorker() const { return GetParam() != Role::Compiler; }

  TempDir outside_;
  fs::path secret_ = outside_ / "secret";
  fs::path granted_ = outside_ / "granted";
  Scratch scratch_;
  Limits limits_ = defaultLimits(GetParam());
};

TEST_P(Confined, ReadsWhatIsGrantedAndWritesInScratch) {
  EXPECT_TRUE(attempt("read", granted_).succeeded());
  EXPECT_TRUE(attempt("write", "new").succeeded());
  EXPECT_TRUE(fs::exists(scratch_ / "new"));
  EXPECT_TRUE(attempt("threads", "1").succeeded());
  const Barrier barrier = diagnoseHost().barrier;
  EXPECT_EQ(attempt("read", "/proc/self/maps").succeeded(),
            barrier == Barrier::Namespaces || (barrier == Barrier::Landlock && isWorker()));
  EXPECT_TRUE(attempt("write", "/dev/null").succeeded());
}

TEST_P(Confined, ChangesOnlyTheScratchFilesThatItWrites) {
  writeFile(scratch_ / "deep/changed", "text");
  writeFile(scratch_ / "kept", "text");
  const fs::file_time_type date = fs::last_write_time(scratch_ / "kept");
  EXPECT_TRUE(attempt("append", "deep/changed").succeeded());
  EXPECT_EQ(readFile(scratch_ / "deep/changed"), "text+");
  EXPECT_TRUE(fs::last_write_time(scratch_ / "kept") == date);

  fs::create_directory_symlink(outside_.path(), scratch_ / "link");
  EXPECT_EQ(attempt("replace-link", "link").succeeded(), !isWorker());
  EXPECT_FALSE(fs::exists(outside_ / "new"));
}

TEST_P(Confined, SeesAGrantedFolderAsItIsNowAndOnlyWhileItIsGranted) {
  const fs::path tools = outside_ / "tools", file = tools / "deep/file";
  fs::create_directories(file.parent_path());
  fs::create_directory_symlink(tools, outside_ / "other name");
  for (const auto list : {&Policy::readable, &Policy::usersOwn}) {
    const auto works = [&](const std::string& action) {
      Command tried = command(action, outside_ / "other name/deep/file");
      ((*tried.policy).*list).push_back(outside_ / "other name");
      return run(tried).succeeded();
    };
    for (const fs::perms mode : {fs::perms(0644), fs::perms(0600), fs::perms(0666)}) {
      fs::remove(file);
      EXPECT_FALSE(works("read"));
      writeFile(file, "text");
      fs::permissions(file, mode);
      EXPECT_TRUE(works("read"));
      EXPECT_FALSE(works("append"));
      EXPECT_EQ(fs::status(file).permissions(), mode);
    }
    expectDenied("read", file);
  }
}

TEST_P(Confined, IsApartFromOneThatRunsBesideIt) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe2(ends.data(), O_CLOEXEC), 0);
  const Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  Command waiting = command("read-later", scratch_ / "late");
  waiting.descriptors = {reader.get()};
  Process first(waiting);
  const Scratch other;
  waiting.directory = waiting.policy->scratch = other.path();
  Process second(waiting);

  writeFile(scratch_ / "late", "text");
  first.refreshScratch();
  writer = {};
  EXPECT_EQ(first.wait().status, 0);
  EXPECT_EQ(second.wait().status, 1);
  if (diagnoseHost().barrier != Barrier::ChangedRoot) return;
  EXPECT_EQ((std::set<std::string>{first.out(), second.out(), "0"}).size(), 3);
  for (const fs::path& path : {scratch_.path(), granted_}) {
    EXPECT_FALSE(test::isInAChangedRoot(path)) << path;
  }
}

TEST_P(Confined, HasTheUsualStackWhateverTheUsersIs) {
  rlimit own{};
  ASSERT_EQ(::getrlimit(RLIMIT_STACK, &own), 0);
  for (const rlim_t size : {rlim_t{4 * kMiB}, own.rlim_max}) {
    const rlimit other{size, own.rlim_max};
    ASSERT_EQ(::setrlimit(RLIMIT_STACK, &other), 0);
    EXPECT_TRUE(attempt("stack", "8").succeeded()) << size;
  }
  ::setrlimit(RLIMIT_STACK, &own);
}

TEST_P(Confined, ReadsNothingElse) {
  fs::create_symlink(secret_, scratch_ / "link");
  const std::string grader = "/proc/" + std::to_string(::getpid());
  for (const std::string& path : {secret_.string(), std::string("link"), grader + "/environ",
                                  grader + "/root" + secret_.string()}) {
    expectDenied("read", path);
  }
}

TEST_P(Confined, ChangesNothingOutsideScratch) {
  expectDenied("write", outside_ / "new");
  for (const char* action : {"write", "truncate", "touch", "link", "chmod", "remove"}) {
    expectDenied(action, granted_);
  }
}

TEST_P(Confined, ReachesNoSocket) {
  expectDenied("internet");
  const Descriptor server(::socket(AF_UNIX, SOCK_STREAM, 0));
  const Descriptor folder(::open(scratch_.path().c_str(), O_PATH));
  sockaddr_un address{.sun_family = AF_UNIX};
  std::snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/server", folder.get());
  ASSERT_EQ(::bind(server.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  ASSERT_EQ(::listen(server.get(), 4), 0);
  expectDenied("connect", "server");
}

TEST_P(Confined, TouchesNoOtherProcess) {
  for (const char* action : {"signal", "signal-by-file", "limit", "leave-group"}) {
    expectDenied(action, std::to_string(::getpid()));
  }
}

TEST_P(Confined, OnlyTheCompilerStartsProcesses) {
  EXPECT_EQ(attempt("fork").ending, isWorker() ? Ending::ForbiddenCall : Ending::Exited);
  EXPECT_EQ(attempt("system").describe(Message::plain("it")).text(),
            isWorker() ? "it exited with status 1" : "it exited with status 0");
  if (isWorker()) {
    EXPECT_EQ(attempt("abort").status, SIGABRT);
  }
}

TEST_P(Confined, MemoryOfEveryKindCounts) {
  limits_.memoryBytes = 32 * kMiB;
  EXPECT_EQ(attempt("fill").describe(Message::plain("it")).text(),
            "it used more than 32 MiB of memory");
  EXPECT_EQ(attempt("fill-after-main").ending, Ending::Memory);

  const Descriptor file(::memfd_create("test", MFD_CLOEXEC));
  ASSERT_EQ(::ftruncate(file.get(), 256 * kMiB), 0);
  Command shared = command("fill-inherited");
  shared.descriptors = {file.get()};
  EXPECT_EQ(run(shared).ending, Ending::Memory);

  if (GetParam() == Role::GpuWorker) {
    EXPECT_EQ(attempt("fill-shared").ending, Ending::Memory);
  } else {
    EXPECT_EQ(attempt("fill-shared").status, 1);
    expectDenied("memfd");
  }
}

TEST_P(Confined, MeetsEachOtherLimit) {
  limits_.scratchBytes = kMiB;
  limits_.tasks = 8;
  EXPECT_EQ(attempt("threads", "20").ending, Ending::Tasks);
  EXPECT_EQ(attempt("many-files").ending, Ending::Scratch);
  EXPECT_EQ(attempt("large-file").describe(Message::plain("it")).text(),
            "it wrote more than 1 MiB of files");
  limits_.cpuTime = 100ms;
  EXPECT_EQ(attempt("spin").ending, Ending::CpuTime);
}

std::string roleName(const ::testing::TestParamInfo<Role>& info) {
  constexpr const char* kNames[] = {"Compiler", "Worker", "GpuWorker"};
  return kNames[info.index];
}

INSTANTIATE_TEST_SUITE_P(, Confined,
                         ::testing::Values(Role::Compiler, Role::Worker, Role::GpuWorker),
                         roleName);

}  // namespace
}  // namespace gridstride::sandbox
