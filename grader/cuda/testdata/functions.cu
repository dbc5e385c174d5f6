#include <sys/random.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>

__global__ void scale(float* p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] *= 2;
}

__global__ void greet() { printf("from the device\n"); }

cudaError_t scaleOnGpu(const float* in, float* out, int n) {
  float* d;
  cudaError_t error = cudaMalloc(&d, n * sizeof(float));
  if (error != cudaSuccess) return error;
  error = cudaMemcpy(d, in, n * sizeof(float), cudaMemcpyHostToDevice);
  if (error == cudaSuccess) {
    scale<<<(n + 255) / 256, 256>>>(d, n);
    error = cudaGetLastError();
  }
  if (error == cudaSuccess) error = cudaMemcpy(out, d, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d);
  return error;
}

void scaleInPlace(float* d, int n) { scale<<<1, 256>>>(d, n); }

struct Mixed {
  float weights[2];
  char tag;
};

struct Large {
  double values[5];
};

Mixed mix(Mixed m, float4 v, Large large, signed char small, double x) {
  return {{m.weights[1] + v.w, float(large.values[4] + x)}, char(m.tag + small)};
}

extern "C" Large widen(size_t count, const int* const) { return {{1, 2, 3, 4, double(count)}}; }

void timed(float* d, int n, float* ms) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  scale<<<n / 256, 256>>>(d, n);
  cudaDeviceSynchronize();
  const auto before = std::chrono::steady_clock::now();
  cudaEventRecord(start);
  scale<<<n / 256, 256>>>(d, n);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  usleep(60'000'000);
  ms[1] = std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - before).count();
  cudaEventElapsedTime(&ms[0], start, stop);
}

void overrun(float* out, int n) { out[n] = 1; }

void giveUp() { std::exit(4); }

void shareEvent() {
  cudaIpcEventHandle_t handle;
  cudaIpcGetEventHandle(&handle, nullptr);
}

void scribble() {
  char junk[4096];
  for (char& c : junk) c = '\xff';
  while (write(3, junk, sizeof junk) > 0) continue;
}

int shrinkSharedMemory() {
  float* m;
  cudaMallocManaged(&m, 4096);
  const int result = ftruncate(4, 0);
  scale<<<1, 256>>>(m, 256);
  cudaFree(m);
  return result;
}

void freeUnset() {
  float* volatile unset;
  cudaFree(unset);
}

void storeAndFree(int n) {
  float* scratch = static_cast<float*>(std::malloc(n * sizeof(float)));
  scratch[n / 2] = 1;
  std::free(scratch);
}

unsigned long seed(int which) {
  unsigned long value = 0;
  if (which == 0) value = std::random_device()();
  if (which == 1) getrandom(&value, sizeof value, 0);
  if (which == 2) std::fread(&value, sizeof value, 1, std::fopen("/dev/urandom", "r"));
  if (which == 3) std::ifstream("/dev/urandom").read((char*)&value, sizeof value);
  return which == 4 ? getpid() : value;
}

void makeStreams(int count) {
  for (cudaStream_t stream; count > 0; --count) cudaStreamCreate(&stream);
}

void hoard() {
  for (;;) asm volatile("" : : "r"(__builtin_memset(new char[1 << 20], 1, 1 << 20)) : "memory");
}

void fillOneArray() {
  void* array = __builtin_memset(new char[200 << 20], 1, 200 << 20);
  for (;;) asm volatile("" : : "r"(array) : "memory");
}

int main() {
  greet<<<1, 1>>>();
  std::puts("from the host");
  cudaDeviceSynchronize();
  std::puts("afterwards");
  return 5;
}

struct Times {
  float inStream, inGraph;
};

Times timeStreamAndGraph() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  const auto launch = [&](int count) {
    for (int i = 0; i < count; ++i) scale<<<1, 1, 0, stream>>>(nullptr, 0);
  };
  launch(1);
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launch(100);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph);
  cudaEvent_t marks[3];
  for (cudaEvent_t& mark : marks) cudaEventCreate(&mark);
  cudaEventRecord(marks[0], stream);
  launch(100);
  cudaEventRecord(marks[1], stream);
  cudaGraphLaunch(exec, stream);
  cudaEventRecord(marks[2], stream);
  cudaEventSynchronize(marks[2]);
  Times times;
  cudaEventElapsedTime(&times.inStream, marks[0], marks[1]);
  cudaEventElapsedTime(&times.inGraph, marks[1], marks[2]);
  return times;
}
