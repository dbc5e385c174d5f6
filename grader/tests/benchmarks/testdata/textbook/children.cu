// Rows of uneven length, each scaled by a grid that its parent thread launches.
#include <cstdio>
#include <vector>

#ifndef LONGEST
#define LONGEST 8192
#endif

constexpr int kRows = 512;

__host__ __device__ int lengthOf(int row) { return 1 + row * 7919LL * 131 % LONGEST; }

__global__ void scaleRow(float* row, int length, float factor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < length) row[i] *= factor;
}

__global__ void scaleRows(float* rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, length = lengthOf(row);
  scaleRow<<<(length + 255) / 256, 256, 0, cudaStreamFireAndForget>>>(
      rows + static_cast<size_t>(row) * LONGEST, length, row);
}

int main() {
  std::vector<float> rows(static_cast<size_t>(kRows) * LONGEST, 1);
  const size_t bytes = rows.size() * sizeof(float);
  float* device;
  cudaMalloc(&device, bytes);
  cudaMemcpy(device, rows.data(), bytes, cudaMemcpyHostToDevice);
  scaleRows<<<kRows / 64, 64>>>(device);
  cudaMemcpy(rows.data(), device, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device);
  bool ok = true;
  for (int row = 0; row < kRows; ++row) {
    ok = ok && rows[static_cast<size_t>(row) * LONGEST + lengthOf(row) - 1] == row;
  }
  printf("RESULT %s\n", ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
