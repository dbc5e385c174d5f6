// expect: requirement
// Right, with few loads from shared memory, but still one addition after another.
__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float4 part[64];
  const int i = blockIdx.x * 256 + threadIdx.x;
  reinterpret_cast<float*>(part)[threadIdx.x] = i < n ? in[i] : 0.0f;
  __syncthreads();

  if (threadIdx.x != 0) return;
  float sum = 0.0f;
  for (const float4 four : part) sum += four.x + four.y + four.z + four.w;  // <--
  sums[blockIdx.x] = sum;
}
