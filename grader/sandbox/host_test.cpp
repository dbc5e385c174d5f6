#include "sandbox/host.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "base/files.h"
#include "base/layout.h"
#include "sandbox/process.h"

namespace gridstride::sandbox {
namespace {

using ::testing::HasSubstr;

Outcome runOnHost(std::vector<std::string> words, const std::vector<std::string>& argv) {
  words.insert(words.begin(), libraryDir() / "../../tests/on_host");
  words.emplace_back("--");
  words.insert(words.end(), argv.begin(), argv.end());
  return run({.argv = words, .environment = currentEnvironment()});
}

void expectDiagnosis(const std::vector<std::string>& words, Barrier barrier, bool seccomp = true) {
  const Outcome outcome = runOnHost(words, {libraryDir() / "../../tests/probe", "diagnose"});
  EXPECT_EQ(outcome.out, std::to_string(static_cast<int>(barrier)) + (seccomp ? " seccomp" : ""))
      << ::testing::PrintToString(words) << outcome.err;
}

TEST(Host, SaysWhatIsMissing) {
  EXPECT_EQ((Host{Barrier::Landlock, true, 1}).obstacle().text(), "");
  EXPECT_EQ((Host{Barrier::Namespaces, true}).obstacle().text(), "");
  EXPECT_EQ((Host{Barrier::ChangedRoot, true}).obstacle().text(), "");
  EXPECT_THAT((Host{.seccomp = true}).obstacle().text(), HasSubstr("neither Landlock nor"));
  EXPECT_THAT((Host{Barrier::Landlock, false, 6}).obstacle().text(), HasSubstr("no seccomp"));
}

TEST(Host, TakesNamespacesOnlyIfEveryStepWorks) {
  if (!runOnHost({}, {"unshare", "--user", "--mount", "true"}).succeeded()) {
    GTEST_SKIP() << "there are no user namespaces";
  }
  expectDiagnosis({"no-landlock"}, Barrier::Namespaces);
  expectDiagnosis({"no-landlock", "no-chroot"}, Barrier::Namespaces);
  expectDiagnosis({"no-landlock", "no-pivot", "filter-only"}, Barrier::Namespaces);
  expectDiagnosis({"no-landlock", "no-seccomp"}, Barrier::Namespaces, false);
  expectDiagnosis({"no-landlock", "no-pivot", "no-chroot"}, Barrier::None);
}

TEST(Host, ChangesTheRootOnlyAsRoot) {
  const Barrier barrier = ::geteuid() == 0 ? Barrier::ChangedRoot : Barrier::None;
  expectDiagnosis({"linux-4.14", "docker"}, barrier);
  expectDiagnosis({"no-landlock", "no-namespaces", "no-pivot", "filter-only"}, barrier);
  expectDiagnosis({"linux-4.14", "docker", "no-chroot"}, Barrier::None);
  expectDiagnosis({"linux-4.14", "docker", "no-chroot", "no-seccomp"}, Barrier::None, false);
}

}  // namespace
}  // namespace gridstride::sandbox
