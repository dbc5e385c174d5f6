// Cells outside the array are neither written nor read.
constexpr int BLOCK = 256;
constexpr int RADIUS = 16;

__global__ void windowSum(const int* in, int* out, int n) {
  __shared__ int tile[BLOCK + 2 * RADIUS];
  const int origin = blockIdx.x * BLOCK - RADIUS;
  const int end = min(n, origin + BLOCK + 2 * RADIUS);
  for (int j = max(origin, 0) + threadIdx.x; j < end; j += BLOCK) tile[j - origin] = in[j];
  __syncthreads();
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i >= n) return;
  int sum = 0;
  for (int j = max(i - RADIUS, 0); j <= min(i + RADIUS, n - 1); ++j) sum += tile[j - origin];
  out[i] = sum;
}
