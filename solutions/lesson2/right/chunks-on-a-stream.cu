// Adds in place, a chunk at a time, through pinned memory on a stream.
#include <algorithm>
#include <cstring>

__global__ void addTo(float* sums, const float* more, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sums[i] += more[i];
  }
}

void addOnGpu(const float* a, const float* b, float* c, int n) {
  const int chunk = 50000;
  float *pinned, *d_sums, *d_more;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocHost(&pinned, chunk * sizeof(float));
  cudaMalloc(&d_sums, chunk * sizeof(float));
  cudaMalloc(&d_more, chunk * sizeof(float));
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first);
    const size_t bytes = count * sizeof(float);
    cudaMemcpyAsync(d_sums, a + first, bytes, cudaMemcpyDefault, stream);
    cudaMemcpyAsync(d_more, b + first, bytes, cudaMemcpyDefault, stream);
    addTo<<<16, 64, 0, stream>>>(d_sums, d_more, count);
    cudaMemcpyAsync(pinned, d_sums, bytes, cudaMemcpyDefault, stream);
    cudaStreamSynchronize(stream);
    std::memcpy(c + first, pinned, bytes);
  }
  cudaFree(d_more);
  cudaFree(d_sums);
  cudaFreeHost(pinned);
  cudaStreamDestroy(stream);
}
