// A transpose, timed with events over a hundred launches after one to warm up.
// -DIN_PLACE times y = a x + y instead, whose every launch reads what the last one wrote.
#include <cmath>
#include <cstdio>
#include <vector>

#ifndef N
#define N 1024
#endif
#ifndef LAUNCHES
#define LAUNCHES 100
#endif

const int TILE_DIM = 32;
const int BLOCK_ROWS = 8;

__global__ void transpose(float* out, const float* in, int n) {
  __shared__ float tile[TILE_DIM][TILE_DIM + 1];
  int x = blockIdx.x * TILE_DIM + threadIdx.x;
  int y = blockIdx.y * TILE_DIM + threadIdx.y;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
    if (x < n && y + j < n) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  __syncthreads();
  x = blockIdx.y * TILE_DIM + threadIdx.x;
  y = blockIdx.x * TILE_DIM + threadIdx.y;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
    if (x < n && y + j < n) out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}

__global__ void saxpy(int n, float a, float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void launch(float* d_out, float* d_in) {
#ifdef IN_PLACE
  saxpy<<<(N * N + 255) / 256, 256>>>(N * N, 2.0f, d_in, d_out);
#else
  dim3 grid((N + TILE_DIM - 1) / TILE_DIM, (N + TILE_DIM - 1) / TILE_DIM);
  transpose<<<grid, dim3(TILE_DIM, BLOCK_ROWS)>>>(d_out, d_in, N);
#endif
}

int main() {
  const size_t bytes = (size_t)N * N * sizeof(float);
  std::vector<float> in(N * N), out(N * N);
  for (int i = 0; i < N * N; i++) in[i] = i % 1000;

  float *d_in, *d_out;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemset(d_out, 0, bytes);

  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  launch(d_out, d_in);
  cudaEventRecord(start);
  for (int i = 0; i < LAUNCHES; i++) launch(d_out, d_in);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms;
  cudaEventElapsedTime(&ms, start, stop);
  cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost);

  int errors = 0;
  for (int y = 0; y < N; y++) {
    for (int x = 0; x < N; x++) {
#ifdef IN_PLACE
      float expected = 2.0f * (LAUNCHES + 1) * in[y * N + x];
#else
      float expected = in[x * N + y];
#endif
      if (std::fabs(out[y * N + x] - expected) > 1e-5f * expected) errors++;
    }
  }
  printf("%.1f GB/s\n%s\n", 2 * bytes * 1e-6 * LAUNCHES / ms, errors == 0 ? "PASSED" : "FAILED");

  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  cudaFree(d_in);
  cudaFree(d_out);
  return errors != 0;
}
