#include <gmock/gmock.h>

#include "base/causes.h"

namespace gridstride {
namespace {

using testing::ElementsAre;

Finding onLine(int line, Code code, Facts facts = {}) {
  return {.code = code, .where = {"f", line}, .facts = std::move(facts)};
}

std::vector<Finding> inProgram(std::vector<Finding> findings) {
  return firstCauses(std::move(findings), Scope::Program);
}

TEST(CausesInAProgram, AKernelThatRanTooSoonDidNotMisread) {
  const Finding early = onLine(2, Code::UninitializedRead),
                other = onLine(3, Code::UninitializedRead);
  const Finding unordered = onLine(9, Code::MissingSync, {.spoiled = {early.where}});
  EXPECT_THAT(inProgram({early, other, unordered}), ElementsAre(other, unordered));
}

TEST(CausesInAProgram, NothingLeaksAfterAKernelsFault) {
  const Finding stray = onLine(2, Code::OutOfBounds), leak = onLine(7, Code::Leak);
  EXPECT_THAT(inProgram({stray, leak}), ElementsAre(stray, leak));
  EXPECT_THAT(inProgram({stray, onLine(2, Code::OutOfBounds, {.fatal = true}), leak}),
              ElementsAre(stray));
}

TEST(CausesInAProgram, AnyEarlierMistakeButALeakExplainsASecondaryOne) {
  const Finding first = onLine(7, Code::Leak, {.secondary = true});
  const Finding second = onLine(8, Code::Leak, {.secondary = true}),
                copy = onLine(2, Code::BadCopy);
  EXPECT_THAT(inProgram({first, second}), ElementsAre(first, second));
  EXPECT_THAT(inProgram({copy, first, second}), ElementsAre(copy));
}

TEST(CausesInAProgram, OnlyTheFirstCopyThroughNullIsShown) {
  Finding first = onLine(2, Code::BadCopy), second = onLine(3, Code::BadCopy);
  first.message = second.message = msg("copy.null-pointer", {{"side", msg("copy.source")}});
  const Finding other = onLine(4, Code::BadCopy);
  EXPECT_THAT(inProgram({first, second, other}), ElementsAre(first, other));
}

TEST(CausesInAProgram, AHundredAreShownAndWhatEndedIt) {
  std::vector<Finding> findings;
  for (int line = 1; line <= 150; ++line) findings.push_back(onLine(line, Code::BadFree));
  findings.push_back(onLine(200, Code::Crash, {.fatal = true}));
  const std::vector<Finding> shown = inProgram(findings);
  findings.erase(findings.begin() + 100, findings.end() - 1);
  EXPECT_EQ(shown, findings);
}

}  // namespace
}  // namespace gridstride
