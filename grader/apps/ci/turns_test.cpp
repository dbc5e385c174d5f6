#include "apps/ci/turns.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <vector>

namespace gridstride::classroom {
namespace {

using testing::ElementsAre;

constexpr int kEndless = 1'000'000;

// Which jobs finish in 600 s, given the seconds that each needs.
std::vector<bool> finishedInTurns(const std::vector<int>& needs) {
  Turn left = std::chrono::seconds(600);
  std::vector<bool> finished(needs.size());
  takeTurns(
      needs.size(), [&] { return left; },
      [&](std::size_t job, Turn turn) -> bool {
        EXPECT_FALSE(finished[job]);
        const Turn need = std::chrono::seconds(needs[job]);
        left -= std::min(need, turn);
        return finished[job] = need <= turn;
      });
  EXPECT_GE(left.count(), 0);
  return finished;
}

TEST(Turns, EndlessJobsLeaveEveryOtherItsShare) {
  EXPECT_THAT(finishedInTurns({kEndless, kEndless, kEndless, 150}),
              ElementsAre(false, false, false, true));
  EXPECT_THAT(finishedInTurns({kEndless, kEndless}), ElementsAre(false, false));
}

TEST(Turns, ASlowJobGetsWhatTheQuickOnesLeft) {
  EXPECT_THAT(finishedInTurns({400, 5, 5, 5}), ElementsAre(true, true, true, true));
  EXPECT_THAT(finishedInTurns({5, 5, 5, 585}), ElementsAre(true, true, true, true));
  EXPECT_THAT(finishedInTurns({kEndless, 150, 5, 5, 5, 5}),
              ElementsAre(false, true, true, true, true, true));
}

}  // namespace
}  // namespace gridstride::classroom
