// Lesson 18: pinned memory and streams. Read it with `grader read lesson18`.

#include <algorithm>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

// Returns host memory for n floats, where n is at least 1.
float* allocateHost(int n) {
  // STUB: return new float[n];  // TODO: make it pinned.
  // BEGIN SOLUTION
  float* pinned = nullptr;
  cudaMallocHost(&pinned, n * sizeof(float));
  return pinned;
  // END SOLUTION
}

// Frees what allocateHost returned.
void freeHost(float* memory) {
  // STUB: delete[] memory;  // TODO: match allocateHost.
  // BEGIN SOLUTION
  cudaFreeHost(memory);
  // END SOLUTION
}

// Sets c[i] = a[i] + b[i] on the GPU. All three arrays come from allocateHost.
// The sums are in c when it returns.
void addPipelined(const float* a, const float* b, float* c, int n) {
  // STUB: // TODO: cut the arrays into chunks, and overlap their copies and kernels in streams.
  // BEGIN SOLUTION
  constexpr int CHUNKS = 8;
  float *d_a = nullptr, *d_b = nullptr, *d_c = nullptr;
  cudaMalloc(&d_a, n * sizeof(float));
  cudaMalloc(&d_b, n * sizeof(float));
  cudaMalloc(&d_c, n * sizeof(float));
  cudaStream_t streams[CHUNKS];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

  // A stream keeps one chunk's steps in order, and different chunks overlap.
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  for (int first = 0; first < n; first += chunk) {
    const cudaStream_t stream = streams[first / chunk];
    const int count = std::min(chunk, n - first);
    const size_t bytes = count * sizeof(float);
    cudaMemcpyAsync(d_a + first, a + first, bytes, cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(d_b + first, b + first, bytes, cudaMemcpyHostToDevice, stream);
    vecAdd<<<(count + 255) / 256, 256, 0, stream>>>(d_a + first, d_b + first, d_c + first, count);
    cudaMemcpyAsync(c + first, d_c + first, bytes, cudaMemcpyDeviceToHost, stream);
  }
  cudaDeviceSynchronize();

  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  // END SOLUTION
}
