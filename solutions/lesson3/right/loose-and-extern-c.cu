// A tolerance that is far too loose earns a note, but this one still finds every bug of the task.
#include <cmath>
#include <cstdlib>

extern "C" bool verifyVecAdd(void (*add)(const float*, const float*, float*, int)) {
  const int n = 1001;
  float a[n], b[n], c[n] = {};
  for (int i = 0; i < n; ++i) {
    a[i] = std::rand() % 100;
    b[i] = std::rand() % 100;
  }
  add(a, b, c, n);
  for (int i = 0; i < n; ++i) {
    if (!(std::fabs(c[i] - (a[i] + b[i])) < 1)) return false;
  }
  return true;
}
