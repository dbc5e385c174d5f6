// Every size up to 600, compared as whole vectors, with a guard element after c.
#include <algorithm>
#include <functional>
#include <random>
#include <vector>

using Add = void (*)(const float*, const float*, float*, int);

static bool worksFor(Add add, int n) {
  static std::minstd_rand engine;
  const auto draw = [] { return std::normal_distribution<float>()(engine); };
  std::vector<float> a(n), b(n), got(n + 1, 1e30f), want(got);
  std::generate(a.begin(), a.end(), draw);
  std::generate(b.begin(), b.end(), draw);
  std::transform(a.begin(), a.end(), b.begin(), want.begin(), std::plus<float>());
  add(a.data(), b.data(), got.data(), n);
  return got == want;
}

bool verifyVecAdd(Add add) {
  for (int n = 0; n <= 600; ++n) {
    if (!worksFor(add, n)) return false;
  }
  return true;
}
