// Times small kernels in a stream and in a graph, and allocations, for cuda/time_model.cpp.
// Medians, in microseconds.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void nothing() {}

static double now() {
  using namespace std::chrono;
  return duration<double, std::micro>(steady_clock::now().time_since_epoch()).count();
}

static double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

static cudaStream_t stream;

template <class Work>
static void measure(const char* what, int count, Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<double> host, events;
  for (int round = 0; round < 21; ++round) {
    cudaEventRecord(start, stream);
    const double before = now();
    work();
    host.push_back(now() - before);
    cudaEventRecord(stop, stream);
    cudaEventSynchronize(stop);
    float ms;
    cudaEventElapsedTime(&ms, start, stop);
    events.push_back(ms * 1000);
  }
  std::printf("%-12s %5d  host %8.1f  events %8.1f\n", what, count, median(host), median(events));
}

int main() {
  cudaStreamCreate(&stream);
  for (const int count : {1, 1, 10, 100, 1000}) {
    const auto launches = [&] {
      for (int i = 0; i < count; ++i) nothing<<<1, 32, 0, stream>>>();
    };
    measure("stream", count, launches);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    const double begun = now();
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launches();
    cudaStreamEndCapture(stream, &graph);
    const double captured = now();
    cudaGraphInstantiate(&exec, graph);
    std::printf("%-12s %5d  capture %5.1f  instantiate %8.1f\n", "making", count, captured - begun,
                now() - captured);
    measure("graph", count, [&] { cudaGraphLaunch(exec, stream); });
    measure("ten graphs", count, [&] {
      for (int i = 0; i < 10; ++i) cudaGraphLaunch(exec, stream);
    });
  }
  void* memory;
  measure("malloc, free", 1, [&] { cudaMalloc(&memory, 1 << 22), cudaFree(memory); });
  const auto inPool = [&] { cudaMallocAsync(&memory, 1 << 22, stream), cudaFreeAsync(memory, stream); };
  measure("emptied pool", 1, inPool);
  cudaMemPool_t pool;
  unsigned long long all = ~0ull;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all);
  measure("kept pool", 1, inPool);
}
