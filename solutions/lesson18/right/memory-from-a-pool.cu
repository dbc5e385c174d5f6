// Many chunks of a fixed size, each with its own memory from cudaMallocAsync.
#include <algorithm>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

float* allocateHost(int n) {
  float* pinned = nullptr;
  cudaMallocHost(&pinned, n * sizeof(float));
  return pinned;
}

void freeHost(float* memory) {
  cudaFreeHost(memory);
}

void addPipelined(const float* a, const float* b, float* c, int n) {
  constexpr int CHUNK = 1 << 15;
  cudaStream_t streams[4];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int first = 0; first < n; first += CHUNK) {
    const cudaStream_t stream = streams[first / CHUNK % 4];
    const int count = std::min(CHUNK, n - first);
    const size_t bytes = count * sizeof(float);
    float* d = nullptr;
    cudaMallocAsync(&d, 2 * bytes, stream);
    cudaMemcpyAsync(d, a + first, bytes, cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(d + count, b + first, bytes, cudaMemcpyHostToDevice, stream);
    vecAdd<<<(count + 255) / 256, 256, 0, stream>>>(d, d + count, d, count);
    cudaMemcpyAsync(c + first, d, bytes, cudaMemcpyDeviceToHost, stream);
    cudaFreeAsync(d, stream);
  }
  cudaDeviceSynchronize();
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
