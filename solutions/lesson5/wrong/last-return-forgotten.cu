// expect: crash
#define CUDA_CHECK(call) \
  if (cudaError_t error = (call)) return error

struct DeviceFloats {
  float* data = nullptr;
  ~DeviceFloats() { cudaFree(data); }
};

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

cudaError_t addChecked(const float* a, const float* b, float* c, int n, int blockSize) {  // <--
  if (n == 0) return cudaSuccess;
  size_t bytes = n * sizeof(float);
  DeviceFloats d_a, d_b;
  CUDA_CHECK(cudaMalloc(&d_a.data, bytes));
  CUDA_CHECK(cudaMalloc(&d_b.data, bytes));
  CUDA_CHECK(cudaMemcpy(d_a.data, a, bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(d_b.data, b, bytes, cudaMemcpyHostToDevice));
  vecAdd<<<(n + blockSize - 1) / blockSize, blockSize>>>(d_a.data, d_b.data, d_a.data, n);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(c, d_a.data, bytes, cudaMemcpyDeviceToHost));
}  // <--
