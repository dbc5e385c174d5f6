#include "../common/stopwatch.h"

void prefixSum(const int* in, int* out, int n);

double timePrefixSum(const int* in, int* out, int n) {
  return medianMs([&] { prefixSum(in, out, n); });
}
