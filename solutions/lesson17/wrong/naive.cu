// expect: requirement
// Right, but runSteps makes a pass over memory for each operation.
__device__ float chain(float x, float w) { return (x * w + 1.0f) * 0.5f; }

__global__ void update(float* x, const float* w, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;
  float4* x4 = reinterpret_cast<float4*>(x);
  const float4* w4 = reinterpret_cast<const float4*>(w);

  for (int i = first; i < n / 4; i += stride) {
    const float4 a = x4[i], b = w4[i];
    x4[i] = make_float4(chain(a.x, b.x), chain(a.y, b.y), chain(a.z, b.z), chain(a.w, b.w));
  }
  for (int i = n / 4 * 4 + first; i < n; i += stride) {
    x[i] = chain(x[i], w[i]);
  }
}

__global__ void multiply(float* x, const float* w, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= w[i];
}

__global__ void addOne(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] += 1.0f;
}

__global__ void halve(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 0.5f;
}

void runSteps(float* x, const float* w, int n, int steps) {
  if (n == 0) return;
  const size_t bytes = n * sizeof(float);
  float *d_x = nullptr, *d_w = nullptr;
  cudaMalloc(&d_x, bytes);
  cudaMalloc(&d_w, bytes);
  cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_w, w, bytes, cudaMemcpyHostToDevice);

  const int blocks = (n + 255) / 256;
  for (int step = 0; step < steps; ++step) {
    multiply<<<blocks, 256>>>(d_x, d_w, n);
    addOne<<<blocks, 256>>>(d_x, n);
    halve<<<blocks, 256>>>(d_x, n);
  }
  cudaMemcpy(x, d_x, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_x);
  cudaFree(d_w);
}
