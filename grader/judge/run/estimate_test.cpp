#include "judge/run/estimate.h"

#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <string>

namespace gridstride::run {
namespace {

class Estimates : public testing::Test {
 protected:
  // Of a launch of 1000 blocks.
  std::string at(int ms, std::uint64_t launch, std::uint64_t blocksDone) {
    const Estimator::Clock::time_point now{std::chrono::milliseconds(ms)};
    const auto estimate = estimator_.see({"multiply", launch, blocksDone, 1000}, now);
    return estimate ? estimate->text() : "";
  }

  Estimator estimator_;
};

TEST_F(Estimates, ALongLaunchIsToldAtOnceAndAgainOnlyIfItProvesMuchLonger) {
  EXPECT_EQ(at(0, 1, 0), "");
  EXPECT_EQ(at(100, 1, 1), "");
  EXPECT_EQ(at(600, 1, 15), "Estimate: launch 1, multiply, will take about 40 s on the simulator.");
  EXPECT_EQ(at(1200, 1, 25), "");
  EXPECT_EQ(at(9000, 1, 30),
            "Estimate: launch 1, multiply, will take about 5 minutes on the simulator.");
}

TEST_F(Estimates, AShortLaunchIsNotTold) {
  EXPECT_EQ(at(0, 1, 0), "");
  EXPECT_EQ(at(600, 1, 300), "");
  EXPECT_EQ(at(1900, 1, 950), "");
}

TEST_F(Estimates, ALaunchThatBeginsAgainIsTimedFromThere) {
  EXPECT_EQ(at(0, 1, 0), "");
  EXPECT_EQ(at(900, 1, 900), "");
  EXPECT_EQ(at(1000, 1, 1), "");
  EXPECT_EQ(at(2000, 1, 50),
            "Estimate: launch 1, multiply, will take about 20 s on the simulator.");
}

TEST_F(Estimates, ManyLaunchesAreToldByTheirPace) {
  std::string told;
  for (int launch = 1; launch < 100; ++launch) told += at(80 * launch, launch, 0);
  EXPECT_EQ(told,
            "Estimate: at the pace of the first 25 launches, 100 will take about 8 s on the "
            "simulator, and 1000 about 80 s.");
}

}  // namespace
}  // namespace gridstride::run
