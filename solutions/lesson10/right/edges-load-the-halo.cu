// The first RADIUS threads load both halos.
constexpr int BLOCK = 256;
constexpr int RADIUS = 16;

__global__ void windowSum(const int* in, int* out, int n) {
  __shared__ int cells[RADIUS + BLOCK + RADIUS];
  int* const centre = cells + RADIUS;
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  const auto element = [&](int at) { return at < 0 || at >= n ? 0 : in[at]; };
  centre[t] = element(i);
  if (t < RADIUS) {
    centre[t - RADIUS] = element(i - RADIUS);
    centre[t + BLOCK] = element(i + BLOCK);
  }
  __syncthreads();
  if (i < n) {
    int sum = 0;
    for (int d = -RADIUS; d <= RADIUS; ++d) sum += centre[t + d];
    out[i] = sum;
  }
}
