// Nothing is allocated: the vectors go through __device__ arrays, a piece at a time.
constexpr int kPiece = 1 << 16;

__device__ float d_a[kPiece], d_b[kPiece], d_c[kPiece];

__global__ void addPiece(int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) d_c[i] = d_a[i] + d_b[i];
}

void addOnGpu(const float* a, const float* b, float* c, int n) {
  for (int first = 0; first < n; first += kPiece) {
    int count = min(kPiece, n - first);
    size_t bytes = count * sizeof(float);
    cudaMemcpyToSymbol(d_a, a + first, bytes);
    cudaMemcpyToSymbol(d_b, b + first, bytes);
    addPiece<<<(count + 255) / 256, 256>>>(count);
    cudaMemcpyFromSymbol(c + first, d_c, bytes);
  }
}
