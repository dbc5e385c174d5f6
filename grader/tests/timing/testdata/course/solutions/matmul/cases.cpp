#include <gridstride/cases.h>

using namespace gridstride::cases;

TEST(Multiply, Timed) {
  constexpr int n = 384;
  const std::vector<float> a = randomFloats(n * n, 1, 2), b = randomFloats(n * n, 1, 2);
  std::vector<float> expected(n * n);
  for (int row = 0; row < n; ++row) {
    for (int k = 0; k < n; ++k) {
      for (int column = 0; column < n; ++column) {
        expected[row * n + column] += a[row * n + k] * b[k * n + column];
      }
    }
  }
  const auto c = output<float>("c", n * n).onDevice();
  const HostRun run = call({.optimised = true, .quick = true}, "multiply", input("a", a).onDevice(),
                           input("b", b).onDevice(), c, named("n", n));
  EXPECT_THAT(c, ElementsNear(expected, Within{0.05}));
  countTowardsSpeed(run);
}
