#include "judge/report/json.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::report {
namespace {

constexpr auto verbatim = Message::plain;

Result everything() {
  return {
      .lesson = "lesson1",
      .title = "T",
      .file = "a.cu",
      .source = "// ü\n",
      .score = 4,
      .maxScore = 10,
      .backend = Backend::Gpu,
      .card = "Card",
      .wallClockTimeout = true,
      .cases =
          {{"A.B", Backend::Simulator, Status::Failed, verbatim("why"), true, {Code::Leak}, "{}"}},
      .groups = {{"sums", 0, 4, verbatim("because")}},
      .findings = {{Code::OutOfBounds,
                    verbatim("m"),
                    {"a.cu", 5},
                    ThreadId{{3, 0, 0}, {232, 1, 2}},
                    {verbatim("d")},
                    verbatim("a"),
                    {{{"a.cu", 9}, verbatim("the launch")}},
                    {"A.B"}},
                   {}},
      .cautions = {{Code::Caution, verbatim("c"), {"a.cu", 7}}},
      .output = {{"A.B", "hello", true}},
      .notes = {verbatim("n")},
      .figures = {{verbatim("f"), 0.1, 2.5, true, "ms", Basis::Measured}, {}},
      .tables =
          {{verbatim("t"), {{verbatim("c"), Basis::Modelled}}, {{verbatim("1")}}, {verbatim("n")}}},
      .charts = {{ChartKind::Roofline,
                  verbatim("c"),
                  Basis::Measured,
                  verbatim("x"),
                  verbatim("y"),
                  true,
                  true,
                  {{verbatim("s"), Basis::Counted, {{1, 2}}}},
                  {{verbatim("lane"), verbatim("label"), 1, 2}},
                  {verbatim("n")}}},
      .seed = UINT64_MAX,
      .fileHash = "f",
      .lessonHash = "l",
      .graderVersion = "1",
      .nvccVersion = "13"};
}

TEST(Json, AResultSurvivesTheRoundTrip) {
  EXPECT_TRUE(parseResult(toJsonText(everything())) == everything());
}

TEST(Json, TheFixedFieldsHaveTheirFixedNames) {
  const auto json = nlohmann::json::parse(toJsonText(everything())).flatten();
  const auto fixed = nlohmann::json::parse(R"({
    "format": 1, "lesson": "lesson1", "passed": false, "score": 4, "max_score": 10,
    "cases": [{"name": "A.B", "backend": "sim", "status": "failed"}],
    "findings": [{"code": "out-of-bounds", "message": "m", "message_id": "plain",
                  "file": "a.cu", "line": 5,
                  "block": [3, 0, 0], "thread": [232, 1, 2]}],
    "cautions": [{"code": "caution", "message": "c", "message_id": "plain", "line": 7}]})")
                         .flatten();
  for (const auto& field : fixed.items())
    EXPECT_EQ(json.at(field.key()), field.value()) << field.key();
}

Result worded() {
  const Message cases = msg("report.names", {{"names", "A, B"}, {"more", 2}});
  return {.cases = {{.skipReason = msg("points.skipped")}},
          .findings = {{.message = msg("report.seen-in", {{"cases", cases}}),
                        .details = {verbatim("a lesson's"), msg("points.no-case")}}},
          .notes = {msg("points.needs", {{"group", "sums"}})}};
}

TEST(Json, MessagesAreWrittenAsTextAndKeepTheirIdsAndArguments) {
  const nlohmann::json json = worded();
  EXPECT_EQ(json.at("findings").at(0).at("message"), "Seen in: A, B and 2 more");
  EXPECT_EQ(json.at("findings").at(0).at("message_id"), "report.seen-in");
  EXPECT_EQ(json.at("notes"), nlohmann::json::array({"needs \"sums\" first"}));
  EXPECT_TRUE(parseResult(dump(json)) == worded());
}

TEST(Json, AMessageThatTheCatalogueCannotWordIsReadAsItsStoredText) {
  for (const char* pointer : {"/id", "/arguments/0/name", "/arguments/0/value/id"}) {
    for (const char* name : {"report.gone", "gone.too"}) {
      nlohmann::json json = worded();
      json["findings"][0]["messages"]["message"].at(nlohmann::json::json_pointer(pointer)) = name;
      const Finding finding = parseResult(dump(json)).findings.at(0);
      EXPECT_EQ(finding.message, verbatim("Seen in: A, B and 2 more")) << pointer;
      EXPECT_EQ(finding.details, worded().findings[0].details);
    }
  }
}

TEST(Json, AReportOfTheFirstReleaseOpensWholeAndOnlyGainsKeys) {
  const std::string text =
      readFile(test::sourcePath("grader/judge/report/testdata/report-0.1.0.json"));
  const Result result = parseResult(text);
  EXPECT_EQ(result.findings.at(0).message, verbatim("out[0] is written twice, and once would do"));
  nlohmann::json expected = nlohmann::json::parse(text);
  expected["findings"][0]["message_id"] = "plain";
  EXPECT_FALSE(expected.contains("cautions"));
  expected["cautions"] = nlohmann::json::array();
  EXPECT_EQ(nlohmann::json(result), expected);
}

TEST(Json, AProgramsRunHasItsOwnKeys) {
  const Launch launch{.kernel = "k",
                      .where = {"a.cu", 3},
                      .shape = {{4}, {8, 2}},
                      .counters = {.barriers = 5},
                      .lines = {{{"a.cu", 1}}},
                      .modelledMs = 0.5};
  const Result result{.launches = std::vector{launch},
                      .program = ProgramRun{"Card", 3, "out", "err"}};
  nlohmann::json json = result;
  EXPECT_TRUE(json.get<Result>() == result);
  EXPECT_EQ(json["launches"][0]["block"], nlohmann::json({8, 2, 1}));
  json.erase("launches");
  EXPECT_EQ(json, nlohmann::json::parse(R"({"format": 1, "passed": false, "backend": "sim",
    "device": "Card", "findings": [], "cautions": [], "stdout": "out", "stderr": "err",
    "exit_status": 3, "notes": []})"));
  EXPECT_TRUE(nlohmann::json(Result{.program = ProgramRun{}}).at("exit_status").is_null());
}

TEST(Json, BytesThatAreNotTextAreReplaced) {
  EXPECT_EQ(parseResult(toJsonText({.source = "caf\xe9!"})).source, "caf\uFFFD!");
}

TEST(Json, AnythingElseIsAnError) {
  nlohmann::json newer = everything(), unknown = everything();
  newer["format"] = 2;
  unknown["cases"][0]["status"] = "fine";
  for (const std::string& text :
       {std::string("{"), std::string("[]"), dump(newer), dump(unknown)}) {
    EXPECT_THROW(parseResult(text), Error) << text;
  }
}

}  // namespace
}  // namespace gridstride::report
