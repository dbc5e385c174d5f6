// The device works in double, in place, with a kernel of the student's own and a grid-stride loop.
#include <algorithm>
#include <vector>

template <class T>
__global__ void addTo(T* y, const T* x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    y[i] += x[i];
  }
}

extern "C" void addOnGpu(const float* a, const float* b, float* c, int n) {
  std::vector<double> both(a, a + n);
  both.insert(both.end(), b, b + n);
  double* d_both = nullptr;
  cudaMalloc(&d_both, both.size() * sizeof(double));
  cudaMemcpy(d_both, both.data(), both.size() * sizeof(double), cudaMemcpyHostToDevice);
  addTo<<<64, 128>>>(d_both, d_both + n, n);
  cudaMemcpy(both.data(), d_both, n * sizeof(double), cudaMemcpyDeviceToHost);
  std::copy_n(both.begin(), n, c);
  cudaFree(d_both);
}
