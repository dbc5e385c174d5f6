// expect: wrong-result
// c still holds the sums of the call before.
#include <cstdlib>
#include <vector>

bool verifyVecAdd(void (*add)(const float* a, const float* b, float* c, int n)) {
  std::vector<float> a(1024), b(1024), c(1024);
  for (float& value : a) value = std::rand() % 1000;
  for (float& value : b) value = std::rand() % 1000;
  for (int n : {1024, 1000}) {
    add(a.data(), b.data(), c.data(), n);
    for (int i = 0; i < n; ++i) {
      if (c[i] != a[i] + b[i]) return false;
    }
  }
  return true;
}
