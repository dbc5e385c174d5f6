#include "apps/authoring/verdicts.h"

#include <gmock/gmock.h>

namespace gridstride::authoring {
namespace {

using testing::HasSubstr;

report::Result graded(const std::string& source, Code code, int line) {
  return {.file = "a.cu",
          .source = source,
          .findings = {{code, Message::plain("m"), {"a.cu", line}}, {Code::Leak}}};
}

TEST(Verdicts, AWrongAnswerGetsItsFindingFirstAndOnAMarkedLine) {
  const std::string source = "\xEF\xBB\xBF// expect: crash\r\nfine\r\nbad  // <--\r\n";
  EXPECT_EQ(judgeWrongAnswer(graded(source, Code::Crash, 3)), "");
  EXPECT_EQ(judgeWrongAnswer(graded("// expect: crash\n", Code::Crash, 0)), "");
  EXPECT_THAT(judgeWrongAnswer(graded(source, Code::Crash, 2)), HasSubstr("on line 3"));
  EXPECT_THAT(judgeWrongAnswer(graded("// expect: leak\n", Code::Crash, 1)),
              HasSubstr("leak first"));
  EXPECT_THAT(judgeWrongAnswer(graded("// expect: oops\n", Code::Crash, 1)),
              HasSubstr("must start with"));
  EXPECT_THAT(judgeWrongAnswer({.source = source, .passed = true}), HasSubstr("but passes"));
}

TEST(Verdicts, ASolutionIsAsFastAsItsLessonSaysAndEarnsAllThePoints) {
  report::Result result{.passed = true, .groups = {{"speed", 4, 4}}};
  result.speed = {0.0213, 0.02};
  EXPECT_EQ(judgeSolution(result), "");
  result.groups[0].score = 3;
  EXPECT_THAT(judgeSolution(result), HasSubstr("must earn all of \"speed\""));
  EXPECT_EQ(judgeRightAnswer(result), "");
  result.speed = {0.0213, 1};
  EXPECT_THAT(judgeSolution(result), HasSubstr("Write `reference_ms: 0.0213`."));
}

TEST(Verdicts, OtherFindingsCountOnceTheAnswerNamesAny) {
  const auto judged = [](const std::string& rest) {
    return judgeWrongAnswer(graded("// expect: crash\n" + rest, Code::Crash, 0));
  };
  EXPECT_EQ(judged("  // expect also: leak\r\n"), "");
  EXPECT_EQ(judged("// expect also: nothing\n"),
            "must get [] after its first finding, but gets [leak with no line]");
  EXPECT_EQ(judged("f();  // expect also: leak, data-race\n"),
            "must get [data-race on line 2, leak on line 2] after its first finding, but gets "
            "[leak with no line]");

  report::Result result =
      graded("// expect: crash\nf();  // <-- // expect also: leak", Code::Crash, 2);
  result.findings[1].where = {"a.cu", 2};
  EXPECT_EQ(judgeEveryFinding(result), "");
  result.source = "// expect: crash\n";
  EXPECT_EQ(judgeWrongAnswer(result), "");
  EXPECT_THAT(judgeEveryFinding(result), HasSubstr("but gets [leak on line 2]"));
}

TEST(Verdicts, AStubCompilesAndScoresNothing) {
  EXPECT_EQ(judgeStub(graded("", Code::WrongResult, 0)), "");
  EXPECT_THAT(judgeStub(graded("", Code::CompileError, 0)), HasSubstr("must compile"));
  EXPECT_THAT(judgeStub({.score = 2, .groups = {{"free", 2, 2}}}), HasSubstr("earns \"free\""));
}

TEST(Verdicts, ARightAnswerPasses) {
  EXPECT_EQ(judgeRightAnswer({.passed = true}), "");
  EXPECT_THAT(judgeRightAnswer(graded("x", Code::Crash, 1)), HasSubstr("a.cu:1: crash: m"));
}

TEST(Verdicts, ARightAnswerGetsTheCautionsThatItExpects) {
  report::Result result{.file = "a.cu",
                        .source = "\xEF\xBB\xBF// expect: caution\r\nf();  // <--\r\n",
                        .passed = true};
  EXPECT_EQ(judgeRightAnswer(result), "must get a caution, but gets none");
  result.cautions = {{Code::Caution, {}, {"a.cu", 3}}};
  EXPECT_EQ(judgeRightAnswer(result), "must get a caution on line 2, but gets none there");
  result.cautions.push_back({Code::Caution, {}, {"a.cu", 2}});
  EXPECT_EQ(judgeRightAnswer(result), "");
}

TEST(Verdicts, AWrongAnswerCannotExpectACaution) {
  EXPECT_THAT(judgeWrongAnswer(graded("// expect: caution\n", Code::Crash, 1)),
              HasSubstr("move it to right/"));
}

}  // namespace
}  // namespace gridstride::authoring
