#include "grading/merge.h"

#include <gmock/gmock.h>

namespace gridstride::grading {
namespace {

using testing::ElementsAre;

// Each finding comes from a case of its own.
std::vector<std::string> merged(const std::vector<Finding>& findings) {
  std::vector<exchange::CaseReport> cases;
  cases.reserve(findings.size());
  for (const Finding& finding : findings) {
    cases.push_back({.result = {.name = std::to_string(cases.size())}, .findings = {finding}});
  }
  std::vector<std::string> told;
  for (const Finding& finding : mergeFindings(cases)) {
    told.push_back(finding.message + " in " + std::to_string(finding.seenIn.size()));
  }
  return told;
}

TEST(MergeFindings, TellsAMistakeOnceAsTheFirstCaseDid) {
  EXPECT_THAT(merged({{Code::OutOfBounds, "a[1001]", {"f", 5}},
                      {Code::OutOfBounds, "b[1]", {"f", 5}},
                      {Code::OutOfBounds, "c[1]", {"f", 6}}}),
              ElementsAre("a[1001] in 2", "c[1] in 1"));
}

TEST(MergeFindings, WithoutALineOnlyTheNumbersMayDiffer) {
  EXPECT_THAT(merged({{Code::WrongResult, "c[0] is -1.5"},
                      {Code::WrongResult, "c[12] is 3"},
                      {Code::WrongResult, "a NaN"}}),
              ElementsAre("c[0] is -1.5 in 2", "a NaN in 1"));
}

TEST(MergeFindings, AWrongResultWithALineHidesThoseWithout) {
  EXPECT_THAT(merged({{Code::WrongResult, "nothing"}, {Code::WrongResult, "the last", {"f", 5}}}),
              ElementsAre("the last in 1"));
}

TEST(MergeFindings, PutsFaultsFirstAndLeaksLastAndHoldsRequirementsBack) {
  EXPECT_THAT(merged({{Code::Leak, "leak"},
                      {Code::Requirement, "slow"},
                      {Code::WrongResult, "wrong"},
                      {Code::DataRace, "race"}}),
              ElementsAre("race in 1", "wrong in 1", "leak in 1"));
}

TEST(MergeFindings, WastedWorkExplainsOnlyALaterTimeout) {
  const Finding waste{Code::Requirement, "waste"}, timeout{Code::Timeout, "timeout"};
  EXPECT_THAT(merged({waste, timeout}), ElementsAre("waste in 1"));
  EXPECT_THAT(merged({timeout, waste}), ElementsAre("timeout in 1", "waste in 1"));
}

}  // namespace
}  // namespace gridstride::grading
