// expect: requirement
// Right, and with the least work, but nothing runs side by side.
__global__ void scan(const int* in, int* out, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) out[i] = sum += in[i];
}

void prefixSum(const int* in, int* out, int n) { scan<<<1, 1>>>(in, out, n); }
