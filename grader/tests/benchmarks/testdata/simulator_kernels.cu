// PROGRAM KERNEL SIZE prints the milliseconds of the first launch with the copy of its results, and
// the least of three runs of the same work in a plain loop. It fails if their results differ.
// simulator_kernels.cl has the same kernels.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

__global__ void product(const float* a, const float* b, float* c, int n) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void sum(const float* a, const float* b, float* c, int n) {
  __shared__ float part[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? a[i] : 0;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) part[t] += part[t + step];
    __syncthreads();
  }
  if (t == 0) c[blockIdx.x] = part[0];
}

void addLoop(const float* a, const float* b, float* c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
}

void productLoop(const float* a, const float* b, float* c, int n) {
  for (int i = 0; i < n * n; ++i) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[i / n * n + k] * b[k * n + i % n];
    c[i] = sum;
  }
}

void sumLoop(const float* a, const float*, float* c, int n) {
  for (int block = 0; block < n / 256; ++block) {
    float sum = 0;
    for (int k = 0; k < 256; ++k) sum += a[block * 256 + k];
    c[block] = sum;
  }
}

template <class Work>
double leastMs(int runs, Work work) {
  double least = 1e300;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count());
  }
  return least;
}

int main(int, char** argv) {
  const std::string name = argv[1];
  const int n = std::atoi(argv[2]);
  const bool square = name == "product";
  const int inputs = square ? n * n : n, outputs = name == "sum" ? n / 256 : inputs;
  const auto kernel = square ? product : name == "add" ? add : sum;
  const auto loop = square ? productLoop : name == "add" ? addLoop : sumLoop;
  const dim3 grid = square ? dim3(n / 16, n / 16) : dim3(n / 256);
  const dim3 block = square ? dim3(16, 16) : dim3(256);

  // Small whole numbers add exactly in any order.
  std::vector<float> values(inputs), expected(outputs), got(outputs);
  for (int i = 0; i < inputs; ++i) values[i] = i % 7;
  float *a, *b, *c;
  cudaMalloc(&a, inputs * sizeof(float));
  cudaMalloc(&b, inputs * sizeof(float));
  cudaMalloc(&c, outputs * sizeof(float));
  cudaMemcpy(a, values.data(), inputs * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(b, values.data(), inputs * sizeof(float), cudaMemcpyHostToDevice);

  const double kernelMs = leastMs(1, [&] {
    kernel<<<grid, block>>>(a, b, c, n);
    cudaMemcpy(got.data(), c, outputs * sizeof(float), cudaMemcpyDeviceToHost);
  });
  const double loopMs = leastMs(3, [&] { loop(values.data(), values.data(), expected.data(), n); });
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  std::printf("%f %f\n", kernelMs, loopMs);
  return got == expected ? 0 : 1;
}
