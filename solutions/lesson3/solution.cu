// Lesson 3: checking on the CPU. Read it with `grader read lesson3`.

#include <cmath>
#include <random>
#include <vector>

// Returns true if `add` sets c[i] = a[i] + b[i] for each i from 0 to n - 1, and false if it is
// broken. `add` takes host pointers.
bool verifyVecAdd(void (*add)(const float* a, const float* b, float* c, int n)) {
  // STUB: // TODO: make inputs, call add, and compare its results with your own.
  // STUB: return true;
  // BEGIN SOLUTION
  std::mt19937 random(1);  // a fixed seed, so that a failure can be repeated
  std::uniform_real_distribution<float> anyValue(-100.0f, 100.0f);

  for (const int n : {0, 1, 255, 256, 257, 10007}) {
    std::vector<float> a(n), b(n);
    std::vector<float> c(n, NAN);  // wrong until it is written
    for (int i = 0; i < n; ++i) {
      a[i] = anyValue(random);
      b[i] = anyValue(random);
    }

    add(a.data(), b.data(), c.data(), n);

    for (int i = 0; i < n; ++i) {
      const float want = a[i] + b[i];  // one addition gives the same float everywhere
      if (c[i] != want) return false;  // != is also true for a NaN
    }
  }
  return true;
  // END SOLUTION
}
