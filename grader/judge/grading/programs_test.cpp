#include <gmock/gmock.h>

#include <map>
#include <string>

#include "base/hash.h"
#include "judge/grading/builds.h"
#include "judge/grading/cases_process.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::grading {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Options kPractice{.backend = Backend::Simulator, .ownPractice = true};

class Programs : public testing::Test {
 protected:
  // The files go in a folder of the student's own.
  report::Result grade(const std::map<std::string, std::string>& files) {
    for (const auto& [name, text] : files) writeFile(folder_ / "work" / name, text);
    Options options = kPractice;
    options.displayName = "work";
    return Grader().grade(course_, parts_, folder_ / "work", options);
  }

  std::string solutionOf(const std::string& file) const {
    return readFile(parts_.solution.parent_path() / file);
  }

  course::Course course_ = course::loadCourse(test::sourcePath("grader/judge/grading/testdata"));
  course::Lesson parts_ = course_.lesson("parts");
  const TempDir folder_;
};

TEST_F(Programs, EachCaseGetsItsFindingAndRightLookAlikesGetNone) {
  const course::Lesson& lesson = course_.lesson("program");
  const Assignment assignment{toolchain::findToolkit(), course_, lesson, kPractice,
                              readSubmission(course_, lesson, lesson.solution, kPractice)};
  const Builds builds(assignment, nullptr);
  ASSERT_THAT(builds.errors(), IsEmpty());
  exchange::Job job = builds.job();
  job.library = compileCases(assignment.toolkit, lesson, lesson.cases);
  std::map<std::string, std::string> said;
  for (const exchange::CaseReport& report : runCases(lesson, job).cases) {
    for (const Finding& finding : report.findings) {
      const bool isCheck = report.result.name.starts_with("Checks.");
      const bool isCpu = report.result.name.starts_with("Cpu.");
      said[report.result.name] += isCheck ? std::string(toString(finding.code))
                                  : isCpu ? finding.details.at(0).text()
                                          : finding.message.text();
    }
  }
  const std::string spoilt = "The grader ran it again and spoilt all that the kernels wrote. ";
  const std::string moved =
      "The CPU had the whole result first, and the kernels only passed it on.";
  const std::map<std::string, std::string> expected = {
      {"Status.NotZero", "the program ends with status 3, which says that it failed"},
      {"Status.Zero", "the program ends with status 0, though it cannot have done its work"},
      {"Checks.Overrun", "out-of-bounds"},
      {"Checks.Leak", "leak"},
      {"Output.OtherWord", "line 1 of the output has `2.0`, where `3` should be"},
      {"Output.TooShort", "the output ends where `more` should come"},
      {"Output.TooLong", "line 1 of the output has `2.0`, where it should end"},
      {"Output.NoLabel", "the program does not print `last:` with a number after it"},
      {"Files.Missing", "the program does not write other.txt"},
      {"Files.TooFewNumbers", "out.txt has 16 values, but should have 17"},
      {"Files.OtherSize", "out has 3 bytes, but should have 4"},
      {"Files.OtherImage",
       "out is a grey image 1 wide and 2 high, but should be a grey image 2 wide and 1 high"},
      {"Files.ShortImage", "out has 1 value, but should have 2"},
      {"Cpu.NoLaunch", "No kernel ran."},
      {"Cpu.BesideALaunch", spoilt + "16 of the 16 values stayed the same."},
      {"Cpu.Mostly", spoilt + "13 of the 16 values stayed the same."},
      {"Cpu.ThroughTheDevice", moved},
      {"Cpu.MovedByAKernel", moved}};
  EXPECT_THAT(said, testing::ContainerEq(expected));
}

TEST_F(Programs, OwnHeadersAndSourcesAreBuiltAndTheCoursesHeaderIsNeverReplaced) {
  const report::Result result =
      grade({{"parts.cu",
              "#include <cooperative_groups.h>  // which reads libcu++\n#include \"lib/twenty.h\"\n"
              "#include \"../solutions/parts/factor.h\"\n#include \"factor.h\"\n"
              "// #include <thrust/reduce.h>\nint scaled(int), one();\n"
              "int main() { return scaled(twenty() + one()) != 21 * kFactor; }\n"},
             {"scale.cu", solutionOf("scale.cu")},
             {"factor.h", "constexpr int kFactor = 3;\n"},
             {"lib/twenty.h", "#pragma once\nint twenty();\n"},
             {"lib/twenty.cpp", "#include \"twenty.h\"\nint twenty() { return 20; }\n"},
             {"a_draft.cpp", "int one() { return 0; }\nint main() {}\n"},
             {"numbers.cpp", "int one() { return 1; }\n"},
             {"unrelated.cu", "not C++"}});
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_TRUE(result.passed);
  ASSERT_EQ(result.notes.size(), 1);
  EXPECT_THAT(result.notes[0].text(), HasSubstr("work/factor.h was not used"));
  EXPECT_NE(result.fileHash, sha256(result.source));
  EXPECT_EQ(report::parseResult(report::toJsonText(result)).textOf("work/lib/twenty.h"),
            "#pragma once\nint twenty();\n");
}

TEST_F(Programs, AFindingNamesItsOwnFileAndAMissingFileIsItsStub) {
  const report::Result result =
      grade({{"parts.cu", "#include \"own.cuh\"\nint main() { wild<<<1, 1>>>(nullptr); }\n"},
             {"own.cuh", "__global__ void wild(int* p) {\n  *p = 1;\n}\n"}});
  ASSERT_THAT(result.findings, testing::Not(IsEmpty()));
  EXPECT_EQ(result.findings[0].where, (SourceLine{"work/own.cuh", 2}));
  EXPECT_THAT(result.cases.at(0).codes, ElementsAre(Code::WrongResult));
  EXPECT_THAT(result.notes, ElementsAre(msg("grading.stub-used", {{"file", "scale.cu"}})));
}

TEST_F(Programs, TheFingerprintFollowsTheStubsThatMayBeGraded) {
  parts_.solution = folder_ / "solution.cu";
  const auto fingerprint = [&](const std::string& stub, const std::string& answer) {
    writeFile(folder_ / "scale.cu",
              stub + "\n// BEGIN SOLUTION\n" + answer + "\n// END SOLUTION\n");
    return Grader().fingerprint(course_, parts_);
  };
  EXPECT_EQ(fingerprint("a", "x"), fingerprint("a", "y"));
  EXPECT_NE(fingerprint("a", "x"), fingerprint("b", "x"));
}

TEST_F(Programs, ALibrarysResultIsToldFromAKernelsAndTheHosts) {
  parts_.files.clear();
  parts_.forbidden.clear();
  parts_.cases = parts_.cases.parent_path() / "library_cases.cpp";
  const report::Result result = grade({{"parts.cu", solutionOf("library.cu")}});
  std::map<std::string, std::vector<Code>> codes;
  for (const auto& each : result.cases) codes[each.name] = each.codes;
  const std::map<std::string, std::vector<Code>> expected = {
      {"Library.AsAsked", {}},
      {"Library.BesideTheHost", {Code::Requirement}},
      {"Library.InPlaceOfAKernel", {Code::Requirement}}};
  EXPECT_EQ(codes, expected);
}

TEST_F(Programs, AForbiddenLibraryIsFoundHoweverItIsReached) {
  const auto first = [&](const std::map<std::string, std::string>& files) {
    const Finding finding = grade(files).findings.at(0);
    EXPECT_EQ(finding.code, Code::Requirement);
    return finding.where.file + ": " + finding.message.text();
  };
  parts_.files.clear();
  EXPECT_EQ(
      first({{"parts.cu", "#include \"own.h\"\nint main() {}\n"},
             {"own.h", "#define IT(a, b) <a##b/version.h>\n#include IT(thr, ust)\n"}}),
      "work/own.h: this lesson does not allow Thrust, but the code includes thrust/version.h");
  EXPECT_EQ(first({{"parts.cu",
                    "extern \"C\" int cublasCreate_v2(void*);\n"
                    "int main() { return cublasCreate_v2(nullptr); }\n"}}),
            "work/parts.cu: this lesson does not allow cuBLAS, but the code calls cublasCreate_v2");
}

}  // namespace
}  // namespace gridstride::grading
