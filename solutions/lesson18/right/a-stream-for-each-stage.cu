// One stream copies in, one computes and one copies out, joined by events.
__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

float* allocateHost(int n) {
  void* memory;
  cudaHostAlloc(&memory, sizeof(float) * n, cudaHostAllocDefault);
  return static_cast<float*>(memory);
}

void freeHost(float* memory) { cudaFreeHost(memory); }

void addPipelined(const float* a, const float* b, float* c, int n) {
  float* d;
  cudaMalloc(&d, 2 * sizeof(float) * n);
  cudaStream_t up, work, down;
  for (cudaStream_t* s : {&up, &work, &down}) cudaStreamCreateWithFlags(s, cudaStreamNonBlocking);
  cudaEvent_t done;
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  const int chunk = n / 4 + 1;
  for (int at = 0; at < n; at += chunk) {
    const int count = min(chunk, n - at);
    cudaMemcpyAsync(d + at, a + at, 4 * count, cudaMemcpyDefault, up);
    cudaMemcpyAsync(d + n + at, b + at, 4 * count, cudaMemcpyDefault, up);
    cudaEventRecord(done, up);
    cudaStreamWaitEvent(work, done);
    vecAdd<<<count / 128 + 1, 128, 0, work>>>(d + at, d + n + at, d + at, count);
    cudaEventRecord(done, work);
    cudaStreamWaitEvent(down, done);
    cudaMemcpyAsync(c + at, d + at, 4 * count, cudaMemcpyDefault, down);
  }
  cudaStreamSynchronize(down);
  cudaEventDestroy(done);
  for (cudaStream_t s : {up, work, down}) cudaStreamDestroy(s);
  cudaFree(d);
}
