#include "sandbox/process.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include <csignal>
#include <future>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "sandbox/scratch.h"
#include "sandbox/time_limit.h"

namespace gridstride::sandbox {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using namespace std::chrono_literals;

Command shell(const std::string& script) {
  return {.argv = {"sh", "-c", script}, .environment = {"PATH=/usr/bin:/bin"}};
}

bool isAlive(int pid) { return ::kill(pid, 0) == 0; }

template <typename Condition>
bool comesTrue(Condition condition) {
  for (int tries = 0; tries < 3000 && !condition(); ++tries) std::this_thread::sleep_for(10ms);
  return condition();
}

struct SocketPair {
  SocketPair() {
    std::array<int, 2> ends{};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
  }
  std::string receive() const {
    std::string text(4096, '\0');
    text.resize(std::max<ssize_t>(0, ::read(ours.get(), text.data(), text.size())));
    return text;
  }
  Descriptor ours;
  Descriptor theirs;
};

TEST(Process, GivesInputAndKeepsBothStreamsAndTheStatus) {
  Command command = shell("cat; pwd >&2; exit 3");
  command.input = std::string(200000, 'x');
  command.directory = "/";
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.out, command.input);
  EXPECT_EQ(outcome.err, "/\n");
  EXPECT_EQ(outcome.describe(Message::plain("it")).text(), "it exited with status 3");
}

TEST(Process, PassesOnlyTheGivenEnvironmentAndDescriptors) {
  EXPECT_EQ(run({.argv = {"env"}, .environment = {"A=b c"}}).out, "A=b c\n");
  const Descriptor leaked(::open("/dev/null", O_RDONLY));
  Command command = shell("ls /proc/$$/fd; true");
  command.descriptors = {leaked.get()};
  EXPECT_EQ(run(command).out, "0\n1\n2\n3\n");
}

TEST(Process, AProgramThatCannotStartIsOurFailure) {
  EXPECT_THAT([] { run({.argv = {"/no/such"}}); }, ThrowsMessage<Error>(HasSubstr("/no/such")));
  EXPECT_THAT([] { run({.argv = {"true"}, .directory = "/no/folder"}); },
              ThrowsMessage<Error>(HasSubstr("cannot enter /no/folder")));
  EXPECT_EQ(run(shell("exit 127")).status, 127);
}

TEST(Process, TalksOverASocketWhoseEndComesWithTheChilds) {
  SocketPair sockets;
  Command command = shell("read word <&3; echo \"$word back\" >&3; exec sleep 60");
  command.descriptors = {sockets.theirs.get()};
  Process child(command);
  sockets.theirs = {};
  ASSERT_EQ(::write(sockets.ours.get(), "there\n", 6), 6);
  EXPECT_EQ(sockets.receive(), "there back\n");
  child.stop();
  EXPECT_EQ(sockets.receive(), "");
  EXPECT_EQ(child.wait().ending, Ending::Stopped);
}

TEST(Process, StoppingAChildThatHasEndedChangesNothing) {
  Process child(shell("kill -SEGV $$"));
  ASSERT_TRUE(comesTrue([&] { return !isAlive(child.pid()); }));
  child.stop();
  EXPECT_EQ(child.wait().ending, Ending::Signalled);
  EXPECT_EQ(child.wait().status, SIGSEGV);
}

TEST(Process, DropsOutputPastWhatIsKeptAndStopsAtTheLimit) {
  Command command{.argv = {"head", "-c", "9000000", "/dev/zero"}, .keptBytes = 10};
  const Outcome dropped = run(command);
  EXPECT_TRUE(dropped.succeeded());
  EXPECT_EQ(dropped.out.size(), 10);
  command.limits.outputBytes = kMiB;
  EXPECT_EQ(run(command).describe(Message::plain("it")).text(), "it printed more than 1 MiB");
}

TEST(Process, TellsSleepingFromWorking) {
  const Limits limits{.cpuTime = 10s, .wallTime = 100ms};
  EXPECT_EQ(run({.argv = {"sleep", "60"}, .limits = limits}).ending, Ending::WallTime);
  Command busyGrandchild = shell("timeout 60 sh -c 'while :; do :; done'; true");
  busyGrandchild.limits = {.cpuTime = 100ms};
  EXPECT_EQ(run(busyGrandchild).describe(Message::plain("it")).text(),
            "it used more than 0.1 s of processor time");
}

TEST(Process, LeavesNoDescendantBehindEvenInAnotherSession) {
  const Outcome outcome =
      run(shell("{ setsid sh -c 'echo $$; exec sleep 60' & } | { read pid; echo $pid; }"));
  EXPECT_FALSE(isAlive(std::stoi(outcome.out)));
}

TEST(Process, AKilledOwnerLeavesNoChildAndNoScratch) {
  const SocketPair sockets;
  const TempDir temp;
  const Process owner({.argv = {libraryDir() / "../../tests/probe", "own"},
                       .environment = {"TMPDIR=" + temp.path().string()},
                       .descriptors = {sockets.theirs.get()}});
  const int child = std::stoi(sockets.receive());
  ASSERT_TRUE(isAlive(child));
  ASSERT_FALSE(fs::is_empty(temp.path()));
  ::kill(owner.pid(), SIGKILL);
  EXPECT_TRUE(comesTrue([&] { return !isAlive(child); }));
  EXPECT_TRUE(comesTrue([&] {
    removeAbandonedScratch(temp.path());
    return fs::is_empty(temp.path());
  }));
}

TEST(Process, ManyThreadsEachGetTheirOwnChild) {
  std::vector<std::future<Outcome>> runs(16);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] = std::async(std::launch::async, run, shell("echo " + std::to_string(i)));
  }
  for (std::size_t i = 0; i < runs.size(); ++i) EXPECT_EQ(std::stoul(runs[i].get().out), i);
}

TEST(TimeLimit, CutsOffTheChildrenOfEveryThreadWhileItLasts) {
  {
    const TimeLimit ample(10min);
    EXPECT_TRUE(run(shell("true")).succeeded());
    EXPECT_FALSE(ample.struck());
  }
  {
    const TimeLimit limit(50ms);
    auto other = std::async(std::launch::async, run, shell("sleep 600"));
    EXPECT_THROW(run(shell("while :; do :; done")), Error);
    EXPECT_THROW(other.get(), Error);
    EXPECT_TRUE(limit.struck());
  }
  EXPECT_TRUE(run(shell("sleep 0.05")).succeeded());
}

TEST(Process, AnOrphanMayClearUpBeforeItIsKilled) {
  const TempDir folder;
  Command command = shell(
      "{ setsid sh -c 'trap \": > cleared; exit\" TERM; echo; while :; do :; done' & } | read "
      "line");
  command.directory = folder.path();
  run(command);
  EXPECT_TRUE(fs::exists(folder / "cleared"));
}

TEST(Scratch, LiesInTheCacheIfNoCodeCanBeBuiltInTheTemporaryFolder) {
  const SocketPair sockets;
  const TempDir folder;
  const fs::path quoted = folder / "a \" b", cache = fs::canonical(folder.path()) / "cache";
  fs::create_directory(quoted);
  const Process owner(
      {.argv = {libraryDir() / "../../tests/probe", "own"},
       .environment = {"TMPDIR=" + quoted.string(), "GRIDSTRIDE_CACHE=" + cache.string()},
       .descriptors = {sockets.theirs.get()}});
  EXPECT_THAT(sockets.receive(), HasSubstr(cache.string() + "/gridstride-scratch-"));
}

TEST(Scratch, OneInUseIsNotTakenForAbandoned) {
  const Scratch scratch;
  removeAbandonedScratch(scratch.path().parent_path());
  EXPECT_TRUE(fs::exists(scratch.path()));
}

}  // namespace
}  // namespace gridstride::sandbox
