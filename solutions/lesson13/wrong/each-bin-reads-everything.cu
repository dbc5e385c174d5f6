// expect: requirement
// Right, with no atomics, but the data is read once for each bin.
__global__ void histogram(const unsigned char* data, unsigned int* bins, int n) {
  for (int bin = blockIdx.x * blockDim.x + threadIdx.x; bin < 256; bin += gridDim.x * blockDim.x) {
    unsigned int count = 0;
    for (int i = 0; i < n; ++i) count += data[i] == bin;  // <--
    bins[bin] = count;
  }
}
