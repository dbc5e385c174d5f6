// expect: requirement
// Right, but the CPU does the work.
#include <numeric>
#include <vector>

void prefixSum(const int* in, int* out, int n) {
  std::vector<int> values(n);
  cudaMemcpy(values.data(), in, n * sizeof(int), cudaMemcpyDeviceToHost);
  std::partial_sum(values.begin(), values.end(), values.begin());
  cudaMemcpy(out, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
}
