#include "toolchain/build_key.h"

#include <gtest/gtest.h>

#include "base/files.h"

namespace gridstride::toolchain {
namespace {

// A toolkit, a compiler and a course, none of which is real: keys only read files.
struct PaperMachine {
  PaperMachine() {
    toolkit.includeDir = folder / "env/targets/include";
    toolkit.compilerFiles = {folder / "env/targets", folder / "env/lib"};
    toolkit.major = 13;
    toolkit.key = folder.path();
    for (const char* file : {"env/targets/include/cuda_runtime.h", "env/lib/vector"}) {
      writeFile(folder / file, folder.path().string());
    }
  }

  void addCourse(const fs::path& place = "course") {
    course = folder / place;
    writeFile(course / "lesson/cases.cpp", "cases");
    writeFile(course / "common/shared.h", "shared");
  }

  BuildKey key(Reach reach = Reach::Installation) const {
    return {toolkit,
            {.sources = {course / "lesson/cases.cpp"}, .includeDirs = {course / "common"}},
            reach};
  }

  // After the compiler has read the course's files and one of the machine's.
  std::string inputs(const char* header, Reach reach = Reach::Installation) const {
    return key(reach).inputsOf(
        {course / "lesson/cases.cpp", course / "common/shared.h", folder / header});
  }

  TempDir folder;
  Toolkit toolkit;
  fs::path course;
};

class TwoMachines : public ::testing::Test {
 protected:
  TwoMachines() {
    builders_.addCourse();
    users_.addCourse("my copy");
  }

  bool agree(const char* header = "env/lib/vector", Reach reach = Reach::Installation) const {
    const std::string inputs = builders_.inputs(header, reach);
    return builders_.key(reach).resultFor(inputs) == users_.key(reach).resultFor(inputs);
  }

  PaperMachine builders_, users_;
};

TEST_F(TwoMachines, ShareOnlyWhatComesWithAnInstallation) {
  EXPECT_TRUE(agree());
  EXPECT_FALSE(agree("env/lib/vector", Reach::ThisMachine));
}

TEST_F(TwoMachines, DifferWhenTheCasesDo) {
  writeFile(users_.course / "lesson/cases.cpp", "other cases");
  EXPECT_FALSE(agree());
}

TEST_F(TwoMachines, DifferWhenAHeaderOfTheCourseDoesEvenAmongTheSystemsFiles) {
  builders_.addCourse("env/lib/course");
  EXPECT_TRUE(agree());
  writeFile(users_.course / "common/shared.h", "changed");
  EXPECT_FALSE(agree());
}

TEST_F(TwoMachines, DifferWhenANearerHeaderTakesThePlaceOfOne) {
  writeFile(users_.course / "lesson/unrelated.h", "new");
  EXPECT_TRUE(agree());
  writeFile(users_.course / "lesson/shared.h", "new");
  EXPECT_FALSE(agree());
}

TEST_F(TwoMachines, DifferByCudasReleaseOnlyIfItsHeadersWereRead) {
  constexpr const char* kCuda = "env/targets/include/cuda_runtime.h";
  EXPECT_TRUE(agree(kCuda));
  users_.toolkit.minor = 1;
  EXPECT_FALSE(agree(kCuda));
  EXPECT_TRUE(agree());
}

}  // namespace
}  // namespace gridstride::toolchain
