// What the device's own runtime answers. It needs -rdc=true.
#include <cstdio>
#include <initializer_list>

#define SHOW(call) printf("%s: %d\n", #call, static_cast<int>(call))
#define LAUNCH(...) \
  __VA_ARGS__;      \
  printf("%s: %d\n", #__VA_ARGS__, cudaGetLastError())

__device__ int ran, firstError, accepted, deepest, order[8], orders;

__global__ void count() { atomicAdd(&ran, threadIdx.x == 0); }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void tiled() {
  __shared__ int tile[100];
  tile[threadIdx.x] = 1;
  __syncthreads();
  atomicAdd(&ran, tile[0]);
}

__global__ void refusals() {
  LAUNCH(count<<<0, 1>>>());
  LAUNCH(count<<<1, 0>>>());
  LAUNCH(count<<<1, 1025>>>());
  LAUNCH(count<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(count<<<dim3(1, 65536), 1>>>());
  LAUNCH(count<<<1, 1, 48 << 10>>>());
  LAUNCH(count<<<1, 1, 49 << 10>>>());
  LAUNCH(tiled<<<1, 1, 48 << 10>>>());
  LAUNCH(bounded<<<1, 128>>>());
  LAUNCH(count<<<1, 1, 0, cudaStreamPerThread>>>());
  LAUNCH(count<<<1, 1, 0, cudaStreamLegacy>>>());
  count<<<1, 2048>>>();
  SHOW(cudaPeekAtLastError());
  count<<<1, 1>>>();
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
}

__global__ void streams() {
  cudaStream_t stream;
  cudaEvent_t event;
  SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  SHOW(cudaStreamCreateWithFlags(&stream, 7));
  SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDefault));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventBlockingSync));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  SHOW(cudaGetLastError());
  SHOW(cudaStreamWaitEvent(stream, event, 0));
  SHOW(cudaEventRecord(event, stream));
  SHOW(cudaEventRecord(event, 0));
  SHOW(cudaEventRecord(event, cudaStreamTailLaunch));
  SHOW(cudaEventRecord(event, cudaStreamFireAndForget));
  SHOW(cudaStreamWaitEvent(cudaStreamTailLaunch, event, 0));
  SHOW(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
  SHOW(cudaStreamWaitEvent(stream, event, 1));
  SHOW(cudaEventDestroy(event));
  SHOW(cudaStreamDestroy(stream));
  SHOW(cudaStreamDestroy(0));
}

__global__ void memory(int* cells) {
  void* block;
  SHOW(cudaMalloc(&block, 1 << 30));
  SHOW(cudaMalloc(&block, 0));
  SHOW(cudaMalloc(&block, 64));
  SHOW(cudaFree(block));
  SHOW(cudaFree(nullptr));
  SHOW(cudaMemsetAsync(cells, 1, 30));
  SHOW(cudaMemsetAsync(cells, 1, 0));
  SHOW(cudaMemcpyAsync(cells + 8, cells, 32, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpyAsync(cells + 16, cells, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpyAsync(cells + 17, cells, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyAsync(cells + 18, cells, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemset2DAsync(cells + 32, 16, 2, 4, 3));
  SHOW(cudaMemcpy2DAsync(cells + 48, 8, cells + 32, 16, 4, 3, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy2DAsync(cells + 56, 2, cells + 32, 16, 4, 2, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemsetAsync(cells + 62, 3, 4, cudaStreamTailLaunch));
  SHOW(cudaMemsetAsync(cells + 63, 4, 4, cudaStreamFireAndForget));
}

__global__ void questions() {
  int value = -1;
  SHOW(cudaGetDevice(&value));
  SHOW(value);
  SHOW(cudaGetDeviceCount(&value));
  SHOW(value);
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 1));
  for (int attribute : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 39, 75, 76, 81, 82, 97, 106}) {
    const int status = cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(attribute), 0);
    printf("attribute %d: %d %d\n", attribute, status, value);
  }
  for (int limit : {0, 2, 3, 4}) {
    size_t size = 0;
    const int status = cudaDeviceGetLimit(&size, static_cast<cudaLimit>(limit));
    printf("limit %d: %d %d\n", limit, status, static_cast<int>(size));
  }
  cudaFuncAttributes attributes;
  SHOW(cudaFuncGetAttributes(&attributes, tiled));
  SHOW(attributes.sharedSizeBytes);
  SHOW(attributes.maxThreadsPerBlock);
  SHOW(attributes.ptxVersion);
  SHOW(attributes.binaryVersion);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, (void*)tiled, 256, 40000));
  SHOW(value);
  for (int error : {0, 1, 2, 9, 12, 21, 69, 98, 215}) {
    const auto code = static_cast<cudaError_t>(error);
    printf("%d: %s, %s\n", error, cudaGetErrorName(code), cudaGetErrorString(code));
  }
}

__device__ void noteLaunch() {
  const int error = cudaGetLastError();
  error == 0 ? atomicAdd(&accepted, 1) : atomicCAS(&firstError, 0, error);
}

__global__ void many(int launches, cudaStream_t stream) {
  for (int i = 0; i < launches; ++i) {
    count<<<1, 1, 0, stream>>>();
    noteLaunch();
  }
}

__global__ void nest(int depth, int last, cudaStream_t stream) {
  deepest = depth;
  if (depth == last) return;
  nest<<<1, 1, 0, stream>>>(depth + 1, last, stream);
  noteLaunch();
}

__global__ void mark(int who, int tail) {
  order[orders++] = who;
  if (tail != 0) mark<<<1, 1, 0, cudaStreamTailLaunch>>>(tail, 0);
}

__global__ void ordered() {
  mark<<<1, 1, 0, cudaStreamTailLaunch>>>(4, 5);
  mark<<<1, 1, 0, cudaStreamTailLaunch>>>(6, 0);
  mark<<<1, 1>>>(1, 2);
  mark<<<1, 1>>>(3, 0);
}

template <class T>
int take(T& symbol) {
  int value = 0;
  const int zero = 0;
  cudaMemcpyFromSymbol(&value, symbol, sizeof value);
  cudaMemcpyToSymbol(symbol, &zero, sizeof zero);
  return value;
}

void report(const char* name) {
  const int status = cudaDeviceSynchronize();
  printf("%s: status %d, ran %d", name, status, take(ran));
  printf(", accepted %d", take(accepted));
  printf(", error %d", take(firstError));
  printf(", depth %d\n", take(deepest));
  fflush(stdout);
}

int main() {
  const auto tail = reinterpret_cast<cudaStream_t>(3), forget = reinterpret_cast<cudaStream_t>(4);
  int values[64];
  refusals<<<1, 1>>>(), report("refusals");
  streams<<<1, 1>>>(), report("streams");
  int* cells;
  cudaMalloc(&cells, sizeof values);
  cudaMemset(cells, 0, sizeof values);
  memory<<<1, 1>>>(cells), report("memory");
  cudaFree(cells);
  questions<<<1, 1>>>(), report("questions");
  ordered<<<1, 1>>>(), report("ordered");
  cudaMemcpyFromSymbol(values, order, sizeof order);
  for (int i = 0; i < 6; ++i) printf("%d%c", values[i], i == 5 ? '\n' : ' ');
  nest<<<1, 1>>>(0, 100, nullptr), report("100 deep");
  nest<<<1, 1>>>(0, 3000, nullptr), report("3000 deep");
  nest<<<1, 1>>>(0, 3000, tail), report("3000 tails deep");
  many<<<1, 1>>>(3000, nullptr), report("3000 in a row");
  many<<<1, 1>>>(3000, tail), report("3000 tails");
  many<<<1, 1>>>(3000, forget), report("3000 forgotten");
  SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 8000));
  many<<<1, 1>>>(3000, tail), report("3000 tails, with room");
  SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 10));
  size_t limit;
  cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
  SHOW(limit);
  many<<<1, 1>>>(3000, tail), report("3000 tails, with little");
  SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
}
