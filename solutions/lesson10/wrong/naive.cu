// expect: requirement
// Right, but every thread loads its whole window from global memory.
constexpr int BLOCK = 256;
constexpr int RADIUS = 16;

__global__ void windowSum(const int* in, int* out, int n) {
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i >= n) return;
  int sum = 0;
  for (int j = i - RADIUS; j <= i + RADIUS; ++j) {
    if (j >= 0 && j < n) sum += in[j];  // <--
  }
  out[i] = sum;
}
