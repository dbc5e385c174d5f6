// Why a missing proxy fence is a finding, and a block that leaves a bulk store behind a caution.
// An NVIDIA H200 (driver 580.178.04, CUDA 13.0.88, -arch=sm_90) printed:
//   with the fence: 0 of 276824064 ints are wrong, cudaSuccess
//   without it: 616 of 276824064 ints are wrong, cudaSuccess
//   without it, after stores with bank conflicts: 57680548 of 276824064 ints are wrong, cudaSuccess
//   with no wait before the block ends: 0 of 276824064 ints are wrong, cudaSuccess
#include <cstdio>

#include "async_ptx.cuh"

template <bool Fences, bool Waits, bool Conflicts>
__global__ void storeTiles(int* out, int laps) {
  __shared__ alignas(128) int tile[8192];
  const int t = threadIdx.x;
  for (int lap = 0; lap < laps; lap++) {
    const int number = blockIdx.x * laps + lap;
    for (int j = 7; j >= 0; j--) tile[Conflicts ? t % 256 * 32 + t / 256 * 8 + j : j * 1024 + t] = number;
    if (Fences) proxyFence();
    __syncthreads();
    if (t == 0) bulkStore(out + size_t(number) * 8192, tile, sizeof tile);
    if (t == 0 && Waits) waitForBulkReads();
    __syncthreads();
  }
}

constexpr int kTiles = 1056 * 32;
constexpr size_t kInts = size_t(kTiles) * 8192;
__managed__ unsigned long long wrong;

__global__ void count(const int* out) {
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < kInts; i += gridDim.x * 256) {
    if (out[i] != i / 8192) atomicAdd(&wrong, 1);
  }
}

void run(const char* title, void (*kernel)(int*, int), int laps) {
  int* out;
  cudaMalloc(&out, 4 * kInts);
  cudaMemset(out, 255, 4 * kInts);
  wrong = 0;
  kernel<<<kTiles / laps, 1024>>>(out, laps);
  count<<<1024, 256>>>(out);
  const cudaError_t status = cudaDeviceSynchronize();
  std::printf("%s: %llu of %zu ints are wrong, %s\n", title, wrong, kInts, cudaGetErrorName(status));
  cudaFree(out);
}

int main() {
  run("with the fence", storeTiles<true, true, true>, 32);
  run("without it", storeTiles<false, true, false>, 32);
  run("without it, after stores with bank conflicts", storeTiles<false, true, true>, 32);
  run("with no wait before the block ends", storeTiles<true, false, false>, 1);
}
