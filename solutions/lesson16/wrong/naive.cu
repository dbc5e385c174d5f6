// expect: requirement
// Right, but it passes over the whole array once for each doubling.
__global__ void addBack(const int* from, int* to, int gap, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= gap ? from[i - gap] : 0);  // <--
}

void prefixSum(const int* in, int* out, int n) {
  if (n == 0) return;
  int* spare = nullptr;
  cudaMalloc(&spare, n * sizeof(int));
  const int* from = in;
  for (int gap = 1; gap < n || from != out; gap *= 2) {
    int* to = from == out ? spare : out;
    addBack<<<(n + 255) / 256, 256>>>(from, to, gap, n);
    from = to;
  }
  cudaFree(spare);
}
