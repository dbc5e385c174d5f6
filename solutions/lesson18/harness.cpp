#include <cstring>

#include "../common/stopwatch.h"

float* allocateHost(int n);
void freeHost(float* memory);
void addPipelined(const float* a, const float* b, float* c, int n);

namespace {

// Calls use(a, b, c) on copies of the arrays, in the student's own host memory.
template <class Use>
void inStudentsMemory(const float* a, const float* b, float* c, int n, Use use) {
  const std::size_t bytes = n * sizeof(float);
  const auto copyOf = [&](const float* values) {
    return static_cast<float*>(std::memcpy(allocateHost(n), values, bytes));
  };
  const std::array<float*, 3> own = {copyOf(a), copyOf(b), copyOf(c)};
  use(own[0], own[1], own[2]);
  std::memcpy(c, own[2], bytes);
  for (float* memory : own) freeHost(memory);
}

}  // namespace

void addOnce(const float* a, const float* b, float* c, int n) {
  inStudentsMemory(a, b, c, n, [n](float* x, float* y, float* z) { addPipelined(x, y, z, n); });
}

double timePipelined(const float* a, const float* b, float* c, int n) {
  double ms = 0;
  inStudentsMemory(a, b, c, n, [&](float* x, float* y, float* z) {
    ms = medianMs([&] { addPipelined(x, y, z, n); });
  });
  return ms;
}

double timeCpuLoop(const float* a, const float* b, float* c, int n) {
  return medianMs([&] {
    for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
  });
}
