// expect: wrong-result
// Equal elements hide a wrong index.
#include <cmath>
#include <cstdlib>
#include <vector>

bool verifyVecAdd(void (*add)(const float* a, const float* b, float* c, int n)) {
  for (int n : {1, 257, 1001}) {
    std::vector<float> a(n), b(n), c(n, -1.0f);
    for (int i = 0; i < n; ++i) {
      a[i] = 1;
      b[i] = 2;
    }
    add(a.data(), b.data(), c.data(), n);
    for (int i = 0; i < n; ++i) {
      if (c[i] != a[i] + b[i]) return false;
    }
  }
  return true;
}
