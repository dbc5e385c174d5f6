#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <regex>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "judge/grading/grader.h"
#include "judge/report/terminal.h"
#include "tests/timing/measured.h"

namespace gridstride::timing {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class SpeedLesson : public testing::Test {
 protected:
  report::Result grade(const std::string& text, bool profile = false) {
    writeFile(folder_ / "work.cu", text);
    return grader_.grade(course_, course_.lesson("matmul"), folder_ / "work.cu",
                         {.backend = Backend::Simulator, .ownPractice = true, .profile = profile});
  }

  // The ladder's kernels, and a `multiply` that launches them as that rung does.
  static std::string answerOf(const Rung& rung) {
    const std::string ladder = readFile(dataPath("ladders/matmul.cu"));
    std::smatch kernel;
    if (!std::regex_search(ladder, kernel,
                           std::regex('"' + rung.name + R"(", (\w+(<.*>)?), \{)"))) {
      throw Error("no rung is named " + rung.name);
    }
    const auto extents = [](const std::string& text) {
      return std::regex_replace(text, std::regex("x"), ", ");
    };
    const std::size_t first = ladder.find("template");
    return fmt::format(
        "{}void multiply(const float* a, const float* b, float* c, int n) {{\n"
        "  {}<<<dim3({}), dim3({})>>>(a, b, c, n);\n}}\n",
        ladder.substr(first, ladder.find("int main") - first), kernel.str(1), extents(rung.grid),
        extents(rung.block));
  }

  // The fastest on the card first.
  static std::vector<Rung> products() {
    std::vector<Rung> rungs = measuredRungs("fit");
    for (const Rung& rung : measuredRungs("held-out")) rungs.push_back(rung);
    std::erase_if(rungs, [](const Rung& rung) { return rung.job != "matmul"; });
    std::ranges::sort(rungs, {}, &Rung::measuredMs);
    return rungs;
  }

  const grading::Grader grader_;
  const course::Course course_ = course::loadCourse(dataPath("course"));
  const TempDir folder_;
};

TEST_F(SpeedLesson, RanksTheBestAMiddlingAndTheWorstProductAsTheCardDoes) {
  const std::vector<Rung> rungs = products();
  const Rung& naive = *std::ranges::find(rungs, "matmul-naive-32x32", &Rung::name);
  const report::Result best = grade(answerOf(rungs.front())), middling = grade(answerOf(naive));
  const report::Result worst = grade(answerOf(rungs.back()), true);
  EXPECT_TRUE(best.passed && middling.passed && worst.passed);
  EXPECT_EQ(best.score, 10);
  EXPECT_GT(middling.score, 6);
  EXPECT_LT(middling.score, 10);
  EXPECT_EQ(worst.score, 6);

  ASSERT_TRUE(worst.speed && worst.launches);
  const std::vector<report::Launch> launches =
      worst.launches.value_or(std::vector<report::Launch>());
  ASSERT_EQ(launches.size(), 1);
  EXPECT_EQ(launches[0].modelledMs, worst.speed.value_or(report::Speed()).modelledMs);
  EXPECT_EQ(launches[0].boundBy, "l1");
  EXPECT_TRUE(launches[0].advice.is("profile.advice.uncoalesced"));
  EXPECT_THAT(report::renderResult(worst, {.width = 500}),
              AllOf(HasSubstr("your time: "), HasSubstr("Bound by L1/TEX Cache Throughput."),
                    HasSubstr("Theoretical Occupancy 100%"), HasSubstr("Passed: 6 of 10 points."),
                    HasSubstr("% of the reference's speed; the points begin at 25%")));
  const report::Result stored = report::parseResult(report::toJsonText(worst));
  EXPECT_EQ(stored.speed, worst.speed);
  EXPECT_EQ(stored.launches, worst.launches);
}

// Blocks 0 and 129 are the ones that the model samples.
TEST_F(SpeedLesson, IdleBlocksDoNotHideASlowKernel) {
  const report::Result result = grade(R"(
__global__ void strided(const float* a, const float* b, float* c, int n) {
  if (blockIdx.x == 0 || blockIdx.x == 129) return;
  const int column = blockIdx.x - 1 - (blockIdx.x > 129), row = threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
void multiply(const float* a, const float* b, float* c, int n) { strided<<<n + 2, n>>>(a, b, c, n); }
)");
  EXPECT_TRUE(result.passed);
  EXPECT_TRUE(result.speed);
  EXPECT_EQ(result.score, 6);
}

// A kernel makes every element, but only by finishing what the host has worked out.
TEST_F(SpeedLesson, AProductThatTheHostMadeEarnsNothingForSpeed) {
  const report::Result result = grade(R"(#include <vector>
__global__ void halve(float* c) { c[blockIdx.x * blockDim.x + threadIdx.x] /= 2; }
void multiply(const float* a, const float* b, float* c, int n) {
  std::vector<float> x(n * n), y(n * n), z(n * n);
  cudaMemcpy(x.data(), a, 4 * n * n, cudaMemcpyDeviceToHost);
  cudaMemcpy(y.data(), b, 4 * n * n, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n * n; ++i) {
    float* row = &z[i / n * n];
    const float factor = 2 * x[i], *other = &y[i % n * n];
    for (int j = 0; j < n; ++j) row[j] += factor * other[j];
  }
  cudaMemcpy(c, z.data(), 4 * n * n, cudaMemcpyHostToDevice);
  halve<<<n * n / 256, 256>>>(c);
})");
  EXPECT_TRUE(result.passed);
  EXPECT_EQ(result.score, 6);
  EXPECT_FALSE(result.speed);
  EXPECT_TRUE(result.groups.at(1).reason.is("points.speed.on-host"));
}

}  // namespace
}  // namespace gridstride::timing
