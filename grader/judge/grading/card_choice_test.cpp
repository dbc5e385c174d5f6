#include "judge/grading/card_choice.h"

#include <gtest/gtest.h>

namespace gridstride::grading {
namespace {

TEST(CardObstacle, IsADriverOfAnEarlierMajorVersionOrAnOlderCard) {
  const gpu::Card card{"Tesla T4", 75, 12040};
  EXPECT_EQ(cardObstacle(card, {.major = 12, .minor = 9}, {}).text(), "");
  EXPECT_EQ(cardObstacle(card, {.major = 13, .minor = 0}, {}).text(),
            "the driver of the Tesla T4 supports CUDA 12.4, which is too old for nvcc 13.0");
  EXPECT_EQ(cardObstacle(card, {.major = 12, .minor = 4}, Architecture{80}).text(),
            "the Tesla T4 has compute capability 7.5, and the lesson is built for 8.0");
  const gpu::Card newer{"RTX 5090", 120, 13000};
  EXPECT_EQ(cardObstacle(newer, {.major = 13}, Architecture{90}).text(), "");
  EXPECT_EQ(cardObstacle(newer, {.major = 13}, Architecture{90, true}).text(),
            "the RTX 5090 has compute capability 12.0, and the lesson is built for 9.0 alone");
  EXPECT_FALSE(cardDifference(newer).empty());
  EXPECT_TRUE(cardDifference({"H200", 90, 13000}).empty());
}

}  // namespace
}  // namespace gridstride::grading
