#include "toolchain/diagnostics.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace gridstride::toolchain {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const SourceMap kMap{"/s", {{"/s/t.cu", "mine.cu"}}};

std::vector<Finding> errorsIn(std::string_view output) {
  return readCompilerOutput(output, kMap).errors;
}

TEST(Diagnostics, KeepsAMessagesFurtherLinesButNotTheEchoOfTheSource) {
  const auto errors = errorsIn(
      "t.cu(7): error: no operator \"<\" matches these operands\n"
      "            operand types are: A < A\n"
      "                return a < b;\n"
      "                         ^\n");
  ASSERT_EQ(errors.size(), 1);
  EXPECT_EQ(errors[0].where, (SourceLine{"mine.cu", 7}));
  EXPECT_THAT(errors[0].details, ElementsAre(Message::plain("operand types are: A < A")));
}

TEST(Diagnostics, FollowsAChainOfIncludesBack) {
  const auto errors = errorsIn(
      "In file included from /usr/include/a.h:3,\n"
      "                 from t.cu:2:\n"
      "/usr/include/b.h:9:10: fatal error: c.h: No such file or directory\n");
  ASSERT_EQ(errors.size(), 1);
  EXPECT_EQ(errors[0].message.text(), "c.h: No such file or directory");
  EXPECT_EQ(errors[0].where, (SourceLine{"mine.cu", 2}));
}

TEST(Diagnostics, GivesOnlyTheFirstErrorsAndOneForALine) {
  std::string output = "t.cu(1): error: first\n";
  for (int line = 1; line < 50; ++line) output += "t.cu(" + std::to_string(line) + "): error: x\n";
  const auto errors = errorsIn(output);
  ASSERT_EQ(errors.size(), kMaxErrors);
  EXPECT_EQ(errors[0].message.text(), "first");
  EXPECT_EQ(errors[1].where.line, 2);
}

TEST(Diagnostics, CutsAnEndlessMessage) {
  EXPECT_LT(errorsIn("t.cu(1): error: " + std::string(100000, 'x')).at(0).message.text().size(),
            500);
}

TEST(Diagnostics, AWarningThatMentionsAnErrorIsNone) {
  EXPECT_TRUE(errorsIn("t.cu:1:2: warning: #warning fatal error: no\n").empty());
}

TEST(Diagnostics, HostCodeThatUsesADeviceVariableIsEvidence) {
  const auto said = readCompilerOutput(
      "t.cu(2): warning #20092-D: a __device__ variable \"d\" cannot be directly written in a host "
      "function\n",
      kMap);
  ASSERT_EQ(said.evidence.size(), 1);
  EXPECT_EQ(said.evidence[0].code, Code::DevicePointerOnHost);
  EXPECT_EQ(said.evidence[0].where.line, 2);
  EXPECT_TRUE(said.evidence[0].facts.byCompiler);
}

TEST(Diagnostics, WarnsOfASharedVariablesConstructorUnlessNvidiasGuideHasIt) {
  const auto warningsFor = [](const std::string& declaration) {
    return readCompilerOutput(
               "t.cu(2): warning #20054-D: dynamic initialization is not supported\n  " +
                   declaration + "\n",
               kMap)
        .warnings.size();
  };
  EXPECT_EQ(warningsFor("__shared__ Counter hits;"), 1);
  EXPECT_EQ(warningsFor("__shared__ cuda::barrier<cuda::thread_scope_block> full;"), 0);
  EXPECT_EQ(warningsFor("__shared__ cuda::pipeline_shared_state<scope, 2> state;"), 0);
}

TEST(Diagnostics, NamesAHeaderThatCouldNotBeOpenedAsTheUserWould) {
  const SourceMap map{"/s/work",
                      {{"/s"}, {"/s/work/t.cu", "ch1/t.cu"}, {"/s/work/include0", "ch1"}}};
  const auto header = [&](const std::string& message) {
    return readCompilerOutput("t.cu:1:10: fatal error: " + message + "\n", map).unopenedHeader;
  };
  EXPECT_EQ(header("include0/../common/book.h: Permission denied"), "common/book.h");
  EXPECT_EQ(header("../common/book.h: No such file or directory"), "common/book.h");
  EXPECT_EQ(header("/home/other/answer.h: Permission denied"), "");
}

TEST(Diagnostics, AdvisesOnWhatCudaHasRemoved) {
  EXPECT_EQ(adviceFor("identifier \"cudaThreadExit\" is undefined").text(),
            "CUDA 13 removed cudaThreadExit. In its place, write cudaDeviceReset.");
  EXPECT_EQ(adviceFor("identifier \"__any\" is undefined").text(),
            "Write __any_sync, with the mask of the lanes that take part first.");
  EXPECT_THAT(adviceFor("no conversion to \"cudaMemLocation\"").text(),
              HasSubstr("where = {cudaMemLocationTypeDevice, device}, or"));
  EXPECT_TRUE(adviceFor("identifier \"__anyone\" is undefined").empty());
}

TEST(Diagnostics, ALibraryOfNvidiasIsTheGradersLimit) {
  EXPECT_THAT(
      [] { readLinkerOutput("ld: /s/t.cu:4: undefined reference to `cublasCreate_v2'", kMap, ""); },
      ThrowsMessage<Error>(HasSubstr("mine.cu:4: cublasCreate_v2 is in a library")));
  EXPECT_EQ(
      readLinkerOutput("/s/t.cu:4:(.text+0x9): undefined reference to `cudaAdd(int)'", kMap, "")
          .at(0)
          .where,
      (SourceLine{"mine.cu", 4}));
}

TEST(Diagnostics, AWarningOnTheStudentsLineIsOneCaution) {
  const std::string output =
      "t.cu(1): warning #177-D: variable \"v\" was declared but never referenced\n"
      "t.cu(2): warning #224-D: the format string requires additional arguments\n"
      "/usr/include/a.h(3): warning #68-D: integer conversion resulted in a change of sign\n"
      "t.cu(2): warning #224-D: the format string requires additional arguments\n"
      "t.cu:2:9: warning: format '%d' expects a matching 'int' argument [-Wformat=]\n"
      "t.cu:4:1: warning: 'f' is deprecated [-Wdeprecated-declarations]\n";
  const auto linesWithout = [&](const std::vector<std::string>& silenced) {
    std::vector<int> lines;
    for (const Finding& warning : readCompilerOutput(output, kMap, silenced).warnings) {
      EXPECT_EQ(warning.code, Code::Caution);
      lines.push_back(warning.where.line);
    }
    return lines;
  };
  EXPECT_THAT(linesWithout({}), ElementsAre(2, 4, 1));
  EXPECT_THAT(linesWithout({"177", "-Wdeprecated-declarations"}), ElementsAre(2));
  EXPECT_THAT(linesWithout({"*"}), ElementsAre());
  EXPECT_THAT(readCompilerOutput(output, kMap).warnings.at(0).advice.text(),
              HasSubstr("Count both"));
}

}  // namespace
}  // namespace gridstride::toolchain
