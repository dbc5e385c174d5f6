// Lesson 3: checking on the CPU. Read it with `grader read lesson3`.

#include <cmath>
#include <random>
#include <vector>

// Returns true if `add` sets c[i] = a[i] + b[i] for each i from 0 to n - 1, and false if it is
// broken. `add` takes host pointers.
bool verifyVecAdd(void (*add)(const float* a, const float* b, float* c, int n)) {
  // TODO: make inputs, call add, and compare its results with your own.
  return true;
}
