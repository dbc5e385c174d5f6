// One allocation, a stream, a helper that may return early, and its own test of the block size.
#include <memory>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

static cudaError_t run(const float* a, const float* b, float* c, int n, int blockSize, float* d,
                       cudaStream_t stream) {
  const size_t bytes = n * sizeof(float);
  if (auto error = cudaMemcpyAsync(d, a, bytes, cudaMemcpyDefault, stream)) return error;
  if (auto error = cudaMemcpyAsync(d + n, b, bytes, cudaMemcpyDefault, stream)) return error;
  vecAdd<<<n / blockSize + 1, blockSize, 0, stream>>>(d, d + n, d + 2 * n, n);
  if (auto error = cudaPeekAtLastError()) return error;
  if (auto error = cudaMemcpyAsync(c, d + 2 * n, bytes, cudaMemcpyDefault, stream)) return error;
  return cudaStreamSynchronize(stream);
}

cudaError_t addChecked(const float* a, const float* b, float* c, int n, int blockSize) {
  if (blockSize < 1 || blockSize > 1024) return cudaErrorInvalidConfiguration;
  float* d = nullptr;
  if (auto error = cudaMalloc(&d, 3 * sizeof(float) * n)) return error;
  const std::unique_ptr<float, cudaError_t (*)(void*)> owner(d, cudaFree);
  cudaStream_t stream;
  if (auto error = cudaStreamCreate(&stream)) return error;
  const cudaError_t error = run(a, b, c, n, blockSize, d, stream);
  cudaStreamDestroy(stream);
  return error;
}
