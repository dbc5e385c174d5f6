// expect: requirement
// Right, with few loads, but 255 threads wait while one makes them all.
__global__ void windowSum(const int* in, int* out, int n) {
  __shared__ int tile[288];
  const int first = blockIdx.x * 256;
  for (int j = 0; j < 288 && threadIdx.x == 0; ++j) {
    const int source = first - 16 + j;
    tile[j] = source >= 0 && source < n ? in[source] : 0;  // <--
  }
  __syncthreads();
  int sum = 0;
  for (int j = 0; j <= 32; ++j) sum += tile[threadIdx.x + j];
  if (first + threadIdx.x < n) out[first + threadIdx.x] = sum;
}
