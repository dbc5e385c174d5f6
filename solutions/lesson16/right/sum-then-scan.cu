// Each warp sums a slice, then scans it with shuffles from its offset.
constexpr int WARPS = 64;
__device__ int sliceSums[WARPS];

__device__ int warpScan(int value) {
  for (int gap = 1; gap < 32; gap *= 2) {
    const int left = __shfl_up_sync(0xffffffff, value, gap);
    if (threadIdx.x >= gap) value += left;
  }
  return value;
}

__global__ void sumSlices(const int* in, int slice, int n) {
  const int first = blockIdx.x * slice;
  int sum = 0;
  for (int i = first + threadIdx.x; i < min(n, first + slice); i += 32) sum += in[i];
  sum = warpScan(sum);
  if (threadIdx.x == 31) sliceSums[blockIdx.x] = sum;
}

__global__ void scanSlices(const int* in, int* out, int slice, int n) {
  int carry = 0;
  for (int b = 0; b < blockIdx.x; ++b) carry += sliceSums[b];
  const int first = blockIdx.x * slice, end = min(n, first + slice);
  for (int base = first; base < end; base += 32) {
    const int i = base + threadIdx.x;
    const int sum = carry + warpScan(i < end ? in[i] : 0);
    if (i < end) out[i] = sum;
    carry = __shfl_sync(0xffffffff, sum, 31);
  }
}

void prefixSum(const int* in, int* out, int n) {
  const int slice = (n + WARPS - 1) / WARPS;
  sumSlices<<<WARPS, 32>>>(in, slice, n);
  scanSlices<<<WARPS, 32>>>(in, out, slice, n);
}
