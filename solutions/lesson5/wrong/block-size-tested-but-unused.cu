// expect: requirement
// The errors are right, but the launch has a block size of its own.
#define CHECK(call)                      \
  do {                                   \
    error = (call);                      \
    if (error != cudaSuccess) goto done; \
  } while (0)

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

cudaError_t addChecked(const float* a, const float* b, float* c, int n, int blockSize) {
  if (n == 0) return cudaSuccess;
  if (blockSize > 1024) return cudaErrorInvalidValue;
  cudaError_t error = cudaSuccess;
  size_t bytes = n * sizeof(float);
  float *d_a = nullptr, *d_b = nullptr, *d_c = nullptr;
  CHECK(cudaMalloc(&d_a, bytes));
  CHECK(cudaMalloc(&d_b, bytes));
  CHECK(cudaMalloc(&d_c, bytes));
  CHECK(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice));
  vecAdd<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);  // <--
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost));
done:
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  return error;
}
