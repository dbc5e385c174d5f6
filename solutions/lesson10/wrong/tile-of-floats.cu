// expect: wrong-result
// A float holds whole numbers exactly only up to about 17 million.
__global__ void windowSum(const int* in, int* out, int n) {
  __shared__ float tile[288];
  const int first = blockIdx.x * 256;
  for (int j = threadIdx.x; j < 288; j += 256) {
    const int source = first - 16 + j;
    tile[j] = source >= 0 && source < n ? in[source] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j <= 32; ++j) sum += tile[threadIdx.x + j];
  if (first + threadIdx.x < n) out[first + threadIdx.x] = sum;  // <--
}
