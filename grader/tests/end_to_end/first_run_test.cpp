// bin/grader and bin/test, on a small project. PATH holds a few real tools, and scripts that play
// the compilers and the package managers, so nothing is ever installed.

#include <gmock/gmock.h>

#include <future>
#include <sstream>

#include "base/files.h"
#include "sandbox/process.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::end_to_end {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kRealTools =
    "awk bash cat chmod cmake cmp cp ctest cut dirname env find flock grep head mkdir mktemp mv "
    "ninja nproc readlink rm sed sh sha256sum sort tee touch true uname xargs";

constexpr const char* kAsksForTarget = R"(bash "$GRIDSTRIDE_BUILDER" "$1" && echo "has $1" && cat)";

class FirstRun : public ::testing::Test {
 protected:
  FirstRun() {
    fs::create_directories(root_ / "cmake");
    fs::copy(test::sourcePath("bin"), root_ / "bin", fs::copy_options::recursive);
    fs::copy(test::sourcePath("grader/tests/end_to_end/testdata/project"), root_);
    script(root_ / "grader/program", R"(echo "first: $*"; [ "$1" != read ] || cat)");
    tool("g++", "[ $1 != -dumpfullversion ] || echo 12.2.0");
    tool("nvcc", "echo release 13.0");
    tool("pkg-config", "");
    std::istringstream names(kRealTools);
    for (std::string name; names >> name;) {
      fs::create_symlink(sandbox::findProgram(name).value(), folder_ / "tools" / name);
    }
  }

  static void script(const fs::path& file, const std::string& body) {
    writeFile(file, "#!/bin/sh\n" + body + "\n");
    fs::permissions(file, fs::perms::owner_all);
  }
  void tool(const std::string& name, const std::string& body) const {
    script(folder_ / "tools" / name, body);
  }
  void lackALibrary() const {
    tool("g++", "[ $1 = -dumpfullversion ] && echo 12.2.0 || echo libfmt-dev");
  }
  void beA(const std::string& processor) const {
    fs::remove(folder_ / "tools/uname");
    tool("uname", "[ $1 = -m ] && echo " + processor + " || echo Linux");
  }

  sandbox::Outcome run(std::vector<std::string> argv) const {
    argv[0] = root_ / argv[0];
    return sandbox::run({.argv = std::move(argv),
                         .environment = {"PATH=" + (folder_ / "tools").string(),
                                         "HOME=" + folder_.path().string(), "GRIDSTRIDE_YES=1"},
                         .directory = root_,
                         .input = "typed\n"});
  }
  std::string log() const { return readFile(root_ / "log"); }

  TempDir folder_;
  fs::path root_ = folder_ / "my check out";
};

TEST_F(FirstRun, BuildsWithoutTestsAndLeavesInputAndOutputAlone) {
  const sandbox::Outcome first = run({"bin/grader", "read", "a b"});
  EXPECT_EQ(first.out, "first: read a b\ntyped\n");
  EXPECT_THAT(first.err, HasSubstr("Building the grader"));
  EXPECT_THAT(first.err, HasSubstr("type bin/grader"));
  EXPECT_EQ(run({"bin/grader"}).err, "");
  EXPECT_EQ(log(), "built tests=OFF\n");
}

TEST_F(FirstRun, GoesByContentsAndNotByDates) {
  run({"bin/grader"});
  const fs::path source = root_ / "grader/program";
  writeFile(source, readFile(source));
  EXPECT_EQ(run({"bin/grader"}).err, "");

  script(source, "echo second");
  fs::last_write_time(source, fs::last_write_time(source) - std::chrono::hours(1000));
  EXPECT_EQ(run({"bin/grader"}).out, "second\n");
}

TEST_F(FirstRun, SeveralAtOnceBuildOnce) {
  std::vector<std::future<sandbox::Outcome>> runs(3);
  for (auto& each : runs)
    each = std::async(std::launch::async, [&] { return run({"bin/grader"}); });
  for (auto& each : runs) EXPECT_EQ(each.get().out, "first: \n");
  EXPECT_EQ(log(), "built tests=OFF\n");
}

TEST_F(FirstRun, ACheckoutMayBeMoved) {
  run({"bin/grader"});
  fs::rename(std::exchange(root_, folder_ / "elsewhere"), folder_ / "elsewhere");
  script(root_ / "grader/program", "echo second");
  EXPECT_EQ(run({"bin/grader"}).out, "second\n");
}

TEST_F(FirstRun, TheRestIsBuiltOnFirstUseAndAgainAfterAChange) {
  script(root_ / "grader/program", kAsksForTarget);
  const sandbox::Outcome first = run({"bin/grader", "worker"});
  EXPECT_EQ(first.out, "has worker\ntyped\n");
  EXPECT_THAT(first.err, HasSubstr("Building worker"));
  EXPECT_EQ(run({"bin/grader", "worker"}).err, "");
  EXPECT_EQ(log(), "built tests=OFF\nworker\n");

  writeFile(root_ / "grader/another", "");
  run({"bin/grader", "worker"});
  EXPECT_EQ(log(), "built tests=OFF\nworker\nworker\n");
  for (int attempt = 0; attempt < 2; ++attempt) EXPECT_EQ(run({"bin/grader", "absent"}).status, 2);
}

TEST_F(FirstRun, OnlyThePageNeedsNode) {
  script(root_ / "grader/program", kAsksForTarget);
  EXPECT_EQ(run({"bin/grader", "worker"}).status, 0);
  EXPECT_THAT(run({"bin/grader", "page"}).err, HasSubstr("Node.js 18"));
  tool("node", "echo v20.1.0");
  tool("npm", "");
  EXPECT_EQ(run({"bin/grader", "page"}).status, 0);
  EXPECT_THAT(log(), EndsWith("page\n"));
}

TEST_F(FirstRun, AptInstallsOnlyWhatIsMissing) {
  lackALibrary();
  tool("sudo", R"(exec "$@")");
  tool("dpkg", "");
  tool("apt-get", R"(echo "$*" >> log)");
  EXPECT_EQ(run({"bin/grader"}).out, "first: \n");
  EXPECT_THAT(log(), HasSubstr("install --no-install-recommends libfmt-dev\n"));
}

TEST_F(FirstRun, PrintsTheOneCommandWhereItCannotInstall) {
  lackALibrary();
  EXPECT_THAT(run({"bin/grader"}).err, HasSubstr("micro.mamba.pm/install.sh"));
  tool("apt-get", "exit 100");
  const sandbox::Outcome outcome = run({"bin/grader"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("sudo apt-get install --no-install-recommends libfmt-dev\n"));
}

TEST_F(FirstRun, AHalfMadeCondaEnvironmentIsMadeAgain) {
  beA("x86_64");
  lackALibrary();
  tool("conda", R"(mkdir -p "$4/half"; exit 1)");
  EXPECT_EQ(run({"bin/grader"}).status, 2);
  tool("conda", R"(mkdir "$4" && echo "$*" >> log)");
  EXPECT_EQ(run({"bin/grader"}).out, "first: \n");
  EXPECT_THAT(log(), HasSubstr("--override-channels --channel conda-forge cuda-version=13.0"));
  EXPECT_THAT(log(), HasSubstr(" cmark-gfm"));
  EXPECT_FALSE(fs::exists(root_ / ".gridstride/env/half"));
}

TEST_F(FirstRun, NvidiasHeadersComeAloneAndItsLibraryOnlyWithConsent) {
  beA("x86_64");
  script(root_ / "grader/program", std::string("unset GRIDSTRIDE_YES; ") + kAsksForTarget);
  EXPECT_EQ(run({"bin/grader", "cublas-headers"}).status, 0);  // the system's toolkit is left alone

  lackALibrary();
  tool("conda", R"(mkdir -p "$4" && echo "$*" >> log)");
  writeFile(root_ / "grader/another", "");
  EXPECT_THAT(run({"bin/grader", "cublas-library"}).err, HasSubstr("with GRIDSTRIDE_YES=1 set"));
  EXPECT_THAT(log(), Not(HasSubstr("libcublas")));
  run({"bin/grader", "cublas-headers"});
  EXPECT_THAT(log(), EndsWith(" --no-deps cuda-version=13.0 libcublas-dev\n"));
  script(root_ / "grader/program", kAsksForTarget);
  run({"bin/grader", "cufft-library"});
  EXPECT_THAT(log(), EndsWith("conda-forge cuda-version=13.0 libcufft libcufft-dev\n"));
}

TEST_F(FirstRun, CondaIsNotInstalledOnADiskThatIgnoresLetterCase) {
  lackALibrary();
  tool("conda", R"(mkdir "$4")");
  writeFile(root_ / ".gridstride/LOCK", "");
  EXPECT_THAT(run({"bin/grader"}).err, HasSubstr("into your Linux home folder"));
  EXPECT_FALSE(fs::exists(root_ / ".gridstride/env"));
}

TEST_F(FirstRun, OnArmTheLibraryThatCondaForgeLacksComesFromAptWithoutRoot) {
  beA("aarch64");
  tool("conda", R"(mkdir "$4" && echo "$*" >> log)");
  writeFile(root_ / ".gridstride/location", root_.string() + "\n");
  writeFile(root_ / ".gridstride/env/complete", "an older list\n");
  EXPECT_THAT(run({"bin/grader"}).err, HasSubstr("export that as CMAKE_PREFIX_PATH"));
  EXPECT_THAT(log(), HasSubstr("gxx_impl_linux-aarch64"));
  EXPECT_THAT(log(), Not(HasSubstr("cmark")));

  tool("apt-get", "exit 100");
  EXPECT_THAT(run({"bin/grader"}).err, HasSubstr("apt could not download cmark-gfm"));
  tool("apt-get", "touch cmark.deb");
  tool("dpkg-deb", R"(mkdir -p usr/include usr/lib/arm usr/share/doc/libcmark-gfm-dev && cd usr &&
      touch include/cmark-gfm.h share/doc/libcmark-gfm-dev/copyright && cd lib/arm &&
      touch libcmark-gfm.a libcmark-gfm.so libcmark-gfm-extensions.a)");
  EXPECT_EQ(run({"bin/grader"}).out, "first: \n");
  EXPECT_TRUE(fs::exists(root_ / ".gridstride/env/include/cmark-gfm.h"));
  EXPECT_TRUE(fs::exists(root_ / ".gridstride/env/lib/libcmark-gfm.a"));
  EXPECT_FALSE(fs::exists(root_ / ".gridstride/env/lib/libcmark-gfm.so"));
}

TEST_F(FirstRun, TheTestsEndWithACount) {
  const sandbox::Outcome all = run({"bin/test"});
  EXPECT_EQ(all.status, 1);
  EXPECT_THAT(all.out, EndsWith("\n1 passed, 2 failed, 1 skipped\n"));
  EXPECT_EQ(run({"bin/test", "-R", "passes"}).status, 0);
  EXPECT_THAT(log(), Not(HasSubstr("page")));
}

}  // namespace
}  // namespace gridstride::end_to_end
