// Lesson 17: the roofline. Read it with `grader read lesson17`.

// BEGIN SOLUTION
__device__ float chain(float x, float w) { return (x * w + 1.0f) * 0.5f; }

// END SOLUTION
// One step: multiplies each x[i] by w[i], adds 1, and halves the result.
// x and w come from cudaMalloc. It may be launched with any number of blocks and threads.
__global__ void update(float* x, const float* w, int n) {
  // STUB: // TODO: do the whole chain in one pass, four floats at a time.
  // BEGIN SOLUTION
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;
  float4* x4 = reinterpret_cast<float4*>(x);
  const float4* w4 = reinterpret_cast<const float4*>(w);

  for (int i = first; i < n / 4; i += stride) {
    const float4 a = x4[i], b = w4[i];
    x4[i] = make_float4(chain(a.x, b.x), chain(a.y, b.y), chain(a.z, b.z), chain(a.w, b.w));
  }
  for (int i = n / 4 * 4 + first; i < n; i += stride) {  // up to three are left
    x[i] = chain(x[i], w[i]);
  }
  // END SOLUTION
}

// Applies `steps` steps to x. Here x and w are host pointers.
void runSteps(float* x, const float* w, int n, int steps) {
  // STUB: // TODO: keep the data on the device between the steps.
  // BEGIN SOLUTION
  if (n == 0) return;
  const size_t bytes = n * sizeof(float);
  float *d_x = nullptr, *d_w = nullptr;
  cudaMalloc(&d_x, bytes);
  cudaMalloc(&d_w, bytes);
  cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_w, w, bytes, cudaMemcpyHostToDevice);

  const int blocks = (n + 1023) / 1024;  // 256 threads take four floats each
  for (int step = 0; step < steps; ++step) {
    update<<<blocks, 256>>>(d_x, d_w, n);
  }
  cudaMemcpy(x, d_x, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_x);
  cudaFree(d_w);
  // END SOLUTION
}
