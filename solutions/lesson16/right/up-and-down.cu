// A tree that sweeps up and down, with the totals scanned on the host.
#include <vector>

constexpr int SPAN = 1024;

__global__ void sweep(const int* in, int* out, int* totals, int n) {
  __shared__ int tree[SPAN];
  const int first = blockIdx.x * SPAN;
  for (int j = threadIdx.x; j < SPAN; j += blockDim.x) tree[j] = first + j < n ? in[first + j] : 0;
  for (int gap = 1; gap < SPAN; gap *= 2) {
    __syncthreads();
    const int j = (threadIdx.x + 1) * 2 * gap - 1;
    if (j < SPAN) tree[j] += tree[j - gap];
  }
  for (int gap = SPAN / 4; gap > 0; gap /= 2) {
    __syncthreads();
    const int j = (threadIdx.x + 1) * 2 * gap - 1;
    if (j + gap < SPAN) tree[j + gap] += tree[j];
  }
  __syncthreads();
  for (int j = threadIdx.x; j < SPAN && first + j < n; j += blockDim.x) out[first + j] = tree[j];
  if (threadIdx.x == 0) totals[blockIdx.x] = tree[SPAN - 1];
}

__global__ void lift(int* out, const int* offsets, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += offsets[i / SPAN];
}

void prefixSum(const int* in, int* out, int n) {
  if (n <= 0) return;
  std::vector<int> offsets((n + SPAN - 1) / SPAN);
  const size_t bytes = offsets.size() * sizeof(int);
  int* totals;
  cudaMalloc(&totals, bytes);
  sweep<<<offsets.size(), SPAN / 2>>>(in, out, totals, n);
  cudaMemcpy(offsets.data(), totals, bytes, cudaMemcpyDeviceToHost);
  int before = 0;
  for (int& offset : offsets) {
    const int own = offset;
    offset = before;
    before += own;
  }
  cudaMemcpy(totals, offsets.data(), bytes, cudaMemcpyHostToDevice);
  lift<<<(n + 255) / 256, 256>>>(out, totals, n);
  cudaFree(totals);
}
