// Two streams take turns, each with device memory for one chunk.
#include <cstdlib>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

float* allocateHost(int n) {
  float* memory = static_cast<float*>(std::malloc(n * sizeof(float)));
  cudaHostRegister(memory, n * sizeof(float), cudaHostRegisterDefault);
  return memory;
}

void freeHost(float* memory) {
  cudaHostUnregister(memory);
  std::free(memory);
}

struct Lane {
  explicit Lane(int floats) {
    cudaStreamCreate(&stream);
    cudaMalloc(&memory, 3 * floats * sizeof(float));
  }
  ~Lane() {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    cudaFree(memory);
  }
  cudaStream_t stream;
  float* memory;
};

void addPipelined(const float* a, const float* b, float* c, int n) {
  constexpr int CHUNK = 1 << 18;
  Lane lanes[2] = {Lane(CHUNK), Lane(CHUNK)};
  for (int k = 0; k * CHUNK < n; ++k) {
    const Lane& lane = lanes[k % 2];
    const int at = k * CHUNK, count = n - at < CHUNK ? n - at : CHUNK;
    float *x = lane.memory, *y = x + CHUNK, *z = y + CHUNK;
    cudaMemcpyAsync(x, a + at, count * sizeof(float), cudaMemcpyHostToDevice, lane.stream);
    cudaMemcpyAsync(y, b + at, count * sizeof(float), cudaMemcpyHostToDevice, lane.stream);
    vecAdd<<<(count + 511) / 512, 512, 0, lane.stream>>>(x, y, z, count);
    cudaMemcpyAsync(c + at, z, count * sizeof(float), cudaMemcpyDeviceToHost, lane.stream);
  }
}
