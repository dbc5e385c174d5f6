#include <malloc.h>

#include <algorithm>
#include <cassert>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <vector>

#include "scenario.h"

__constant__ int table[4];
__device__ int counter = 7;
__managed__ int shared = 5;

__global__ void count(int* p, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) p[i] = i;
}

__global__ void twice(int* p) { p[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }  // <-- elementsForBytes
__global__ void useVariables() { counter += table[3] + shared++; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void nothing() {}

__global__ void mark(int* p) { p[threadIdx.x] = 1; }  // <-- sizeOverflowed sizeWrappedToZero
__global__ void chatter() { printf("%2000d", threadIdx.x); }

// Each thread has one pixel.
__global__ void paint(int* image, size_t stride) {
  image[blockIdx.x * stride + threadIdx.x] = 1;  // <-- writtenFlat pitchAsElements
}

__global__ void flatten(int* out, const int* image, size_t stride) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = image[blockIdx.x * stride + threadIdx.x];  // <-- readFlat
}

static int* deviceInts(int size = n) {
  int* p;
  cudaMalloc(&p, size * sizeof(int));  // <-- leakInLoop
  cudaMemset(p, 0, size * sizeof(int));
  return p;
}

SCENARIO(directionSwapped, "bad-copy: the direction is cudaMemcpyHostToDevice", "leak") {
  int h[n], *d = deviceInts();
  cudaMemcpy(h, d, bytes, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(deviceCalledHost, "bad-copy: is device memory", "leak") {
  int *a = deviceInts(), *b = deviceInts();
  cudaMemcpy(a, b, bytes, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(deviceTooSmall, "bad-copy: writes 16384 bytes to d, which has 4096 bytes", "leak") {
  int h[n] = {}, *d;
  cudaMalloc(&d, n);
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(ampersandForgotten, "bad-copy: this allocation was given a null pointer",
         "caution: cudaMalloc fails with cudaErrorInvalidValue") {
  int h[n] = {}, *d = nullptr;
  cudaMalloc((void**)d, bytes);                     // <--
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(stackArrayTooSmall, "bad-copy: to h, which has 64 bytes", "leak") {
  int h[16], *d = deviceInts();
  cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost);  // <--
}

SCENARIO(variableLengthArrayTooSmall, "bad-copy: to h, which has 96 bytes", "leak") {
  volatile int rows = 3;
  int h[rows][8];
  cudaMemcpy(h, deviceInts(), bytes, cudaMemcpyDeviceToHost);  // <--
}

static void download(int* to, const int* from) {
  cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);  // <-- callersArrayTooSmall
}

SCENARIO(callersArrayTooSmall, "bad-copy: to small, which has 64 bytes", "leak") {
  int small[16];
  download(small, deviceInts());
}

SCENARIO(staticArrayTooSmall, "bad-copy: from h, which has 64 bytes", "leak") {
  static int h[16];
  cudaMemcpy(deviceInts(), h, bytes, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(mallocTooSmall, "bad-copy: which has 4096 bytes", "leak") {
  int* h = (int*)malloc(n);
  cudaMemcpy(h, deviceInts(), bytes, cudaMemcpyDeviceToHost);  // <--
}

SCENARIO(vectorObjectCopied, "bad-copy: is &v, which has 24 bytes that only point", "leak") {
  std::vector<int> v(n);
  cudaMemcpy(deviceInts(), &v, bytes, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(addressOfHostPointer, "bad-copy: &h, the address of the pointer itself", "leak") {
  int* h = new int[n];
  cudaMemcpy(&h, deviceInts(), bytes, cudaMemcpyDeviceToHost);  // <--
}

SCENARIO(neverAllocated, "bad-copy: null pointer") {
  int h[n] = {}, *d = nullptr;
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(memsetOfHost, "bad-copy: is host memory") {
  int h[n];
  cudaMemset(h, 0, bytes);  // <--
}

SCENARIO(symbolTooSmall, "bad-copy: to table, which has 16 bytes") {
  int h[8] = {};
  cudaMemcpyToSymbol(table, h, sizeof h);  // <--
}

SCENARIO(addressOfSymbol, "bad-copy: no __device__ or __constant__ variable") {
  int h = 0;
  cudaMemcpyToSymbol(&counter, &h, sizeof h);  // <--
}

SCENARIO(symbolAsPointer, "bad-copy: table is a variable on the device") {
  int h[4] = {};
  cudaMemcpy(table, h, sizeof h, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(pitchInElements, "bad-copy: pitch is 10", "leak") {
  int h[10][10] = {}, *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, sizeof h[0], 10);
  cudaMemcpy2D(d, pitch, h, 10, sizeof h[0], 10, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(elementsForBytes, "uninitialized-read: size is in bytes", "leak") {
  int h[n] = {}, *d;
  cudaMalloc(&d, bytes);
  cudaMemcpy(d, h, n, cudaMemcpyHostToDevice);
  twice<<<n / 256, 256>>>(d);
}

SCENARIO(rightCopies, "clean") {
  struct Pair {
    int first, second;
  } pair;
  int h[n], grid[3][5] = {}, *a = deviceInts(), *b = deviceInts(), *pitched, **pointers;
  std::vector<int> v(n + 1);
  count<<<n / 256, 256>>>(a, n);
  cudaMemcpy(b, a, bytes, cudaMemcpyDeviceToDevice);
  cudaMemcpy(v.data() + 1, b, bytes, cudaMemcpyDefault);
  cudaMemcpy(h + n - 1, b + 9, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(&pair.first, b + 2, sizeof pair, cudaMemcpyDeviceToHost);
  CHECK(v[n] == n - 1 && h[n - 1] == 9 && pair.second == 3);
  cudaMalloc(&pointers, sizeof a);
  cudaMemcpy(pointers, &a, sizeof a, cudaMemcpyHostToDevice);
  size_t pitch;
  cudaMallocPitch(&pitched, &pitch, sizeof grid[0], 3);
  cudaMemcpy2D(pitched, pitch, a, sizeof grid[0], sizeof grid[0], 3, cudaMemcpyDeviceToDevice);
  cudaMemset2D(pitched, pitch, 0, 4, 3);
  cudaMemcpy2D(grid, sizeof grid[0], pitched, pitch, sizeof grid[0], 3, cudaMemcpyDeviceToHost);
  CHECK(grid[2][4] == 14 && grid[2][0] == 0);
  for (void* p : {(void*)a, (void*)b, (void*)pitched, (void*)pointers}) cudaFree(p);
}

SCENARIO(rightVariables, "clean") {
  int h[4] = {1, 2, 3, 4}, result;
  CHECK(shared == 5);
  shared = 10;
  cudaMemcpyToSymbol(table, h, sizeof h);
  useVariables<<<1, 1>>>();
  cudaMemcpyFromSymbol(&result, counter, sizeof result);
  CHECK(result == 21 && shared == 11);
}

SCENARIO(freedTwice, "bad-free: freed a second time") {
  int *a = deviceInts(), *b = a;
  cudaFree(a);
  cudaFree(b);  // <--
}

SCENARIO(freeOfMovedPointer, "bad-free: 16 bytes after the start") {
  cudaFree(deviceInts() + 4);  // <--
}

SCENARIO(cudaFreeOfMalloc, "bad-free: host memory from malloc") {
  cudaFree(malloc(bytes));  // <--
}

SCENARIO(cudaFreeOfAddress, "bad-free: the address of the variable d") {
  int* d = deviceInts();
  cudaFree(&d);  // <--
}

SCENARIO(cudaFreeOfPinned, "bad-free: came from cudaMallocHost") {
  void* h;
  cudaMallocHost(&h, bytes);
  cudaFree(h);  // <--
}

SCENARIO(deleteOfManaged, "bad-free: came from cudaMallocManaged") {
  int* m;
  cudaMallocManaged(&m, bytes);
  delete[] m;  // <--
}

SCENARIO(hostFreedTwice, "bad-free: freed a second time") {
  void* volatile h = malloc(16);
  free(h);
  free(h);  // <--
}

SCENARIO(leakInLoop, "leak: 2 allocations made here") {
  int* d = nullptr;
  for (int i = 0; i < 3; ++i) d = deviceInts();
  cudaFree(d);
}

SCENARIO(leakInLoopBeforeReset, "leak: 2 allocations made here") {
  int* d;
  for (int i = 0; i < 3; ++i) cudaMalloc(&d, bytes);  // <--
  cudaFree(d);
  cudaDeviceReset();
}

SCENARIO(hostPastManaged, "out-of-bounds: is written by host code, but m has 4096 bytes") {
  int* m;
  cudaMallocManaged(&m, n);
  for (int i = 0; i < n * 64; ++i) m[i] = i;  // <--
}

SCENARIO(deviceArrayToAStream, "device-pointer-on-host: is read by host code") {
  std::ofstream("out.bin").write((char*)deviceInts(), bytes);  // <--
}

SCENARIO(leakOfManaged, "leak: m (16384 bytes)") {
  int* m;
  cudaMallocManaged(&m, bytes);  // <--
}

SCENARIO(freedAtExit, "clean") {
  static struct Owner {
    int* p = deviceInts();
    ~Owner() { cudaFree(p); }
  } owner;
}

SCENARIO(freedAfterReset, "bad-free: is freed a second time") {
  int* d = deviceInts();
  cudaDeviceReset();
  cudaFree(d);  // <--
}

SCENARIO(printedWithoutWaiting, "caution: what it prints is lost") {
  chatter<<<1, 1>>>();  // <--
}

SCENARIO(freedByReset, "clean") {
  deviceInts();
  cudaDeviceReset();
}

SCENARIO(pinnedReadAfterFree, "use-after-free: by host code") {
  int* h;
  cudaMallocHost(&h, bytes);
  cudaFreeHost(h);
  std::printf("%d\n", h[1]);  // <--
}

SCENARIO(copyOfFreedHostMemory, "use-after-free: after it was freed", "leak") {
  int *d = deviceInts(), *h = new int[n]();
  delete[] h;
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);  // <--
}

SCENARIO(hostWritesDevice, "device-pointer-on-host: written by host code") {
  deviceInts()[3] = 1;  // <--
}

SCENARIO(memcpyOfDevice, "device-pointer-on-host") {
  std::vector<int> v(n);
  std::memcpy(v.data(), deviceInts(), bytes);  // <--
}

SCENARIO(vectorFromDevice, "device-pointer-on-host") {
  int* d = deviceInts();
  std::vector<int> v(d, d + n);  // <--
}

SCENARIO(fwriteOfDevice, "device-pointer-on-host") {
  std::fwrite(deviceInts(), 1, bytes, stderr);  // <--
}

SCENARIO(mallocIntoDeviceStruct, "device-pointer-on-host") {
  int** rows;
  cudaMalloc(&rows, 4 * sizeof(int*));
  cudaMalloc(&rows[1], bytes);  // <--
}

SCENARIO(noBlocks, "invalid-launch: no blocks") {
  nothing<<<100 / 256, 256>>>();  // <--
}

SCENARIO(tallGrid, "invalid-launch: 70000 blocks along y") {
  nothing<<<dim3(1, 70000), 1>>>();  // <--
}

SCENARIO(tooMuchShared, "invalid-launch: dynamic shared memory") {
  nothing<<<1, 1, 64 << 10>>>();  // <--
}

SCENARIO(pastLaunchBounds, "invalid-launch: __launch_bounds__") {
  bounded<<<1, 128>>>();  // <--
}

SCENARIO(destroyedStream, "invalid-launch: does not exist") {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  nothing<<<1, 1, 0, stream>>>();  // <--
}

SCENARIO(rightLaunches, "clean") {
  cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
  nothing<<<1, dim3(4, 4, 64), 64 << 10>>>();
  int blocks, threads, size = n, last, *d = deviceInts();
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded);
  CHECK(threads == 64);
  bounded<<<1, threads>>>();
  void* arguments[] = {&d, &size};
  cudaLaunchKernel((void*)count, n / 256, 256, arguments);
  cudaMemcpy(&last, d + n - 1, 4, cudaMemcpyDeviceToHost);
  cudaFree(d);
  CHECK(last == n - 1 && cudaGetLastError() == cudaSuccess);
}

SCENARIO(nullPointer, "crash: null pointer") {
  int* volatile h = nullptr;
  h[5] = 1;  // <--
}

SCENARIO(dividedByZero, "crash: zero") {
  volatile int threads = 0;
  std::printf("%d\n", n / threads);  // <--
}

__global__ void widenChar(char c, int* wide) { *wide = c; }

// Arm would have each of these otherwise.
SCENARIO(everyProcessorComputesAlike, "clean") {
  volatile char c = static_cast<char>(200);
  int* wide;
  cudaMallocManaged(&wide, sizeof *wide);
  widenChar<<<1, 1>>>(c, wide);
  cudaDeviceSynchronize();
  CHECK(c == -56 && *wide == -56);
  cudaFree(wide);
  volatile float a = 1 + 0x1p-12f, b = 1 + 0x1p-11f;
  CHECK(a * a - b == 0);
}

static void hugeArray() {  // <-- stackOverflow
  volatile char array[1 << 30];
  array[0] = 1;  // <-- stackOverflow
}

SCENARIO(stackOverflow, "crash: stack overflowed") { hugeArray(); }

SCENARIO(failedAssert, "crash: n == 0") {
  assert(n == 0);  // <--
}

SCENARIO(uncaughtException, "crash: what():  oops") {
  throw std::runtime_error("oops");  // <--
}

SCENARIO(endlessHostLoop, "timeout: processor time") {
  for (volatile int i = 0; i >= 0; i = i * 1) continue;  // <--
}

SCENARIO(endlessPrinting, "timeout: printed more than") {
  for (;;) std::printf("%1000s", "again");  // <--
}

SCENARIO(endlessCalls, "timeout: goes on making CUDA calls") {
  for (;;) nothing<<<1, 1>>>();  // <--
}

SCENARIO(pauseFromWindows, "clean") { CHECK(system("PAUSE") != 0); }

SCENARIO(threadsOfTheHost, "caution: cudaSetDevice fails with cudaErrorInvalidDevice") {
  std::vector<std::thread> threads;
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([t] {
      if (t == 0) cudaSetDevice(9);  // <--
      for (int round = 0; round < 5; ++round) {
        int *m, size = 256 + t;
        cudaMallocManaged(&m, bytes);
        count<<<2, 256, 0, cudaStreamPerThread>>>(m, size);
        cudaStreamSynchronize(cudaStreamPerThread);
        CHECK(m[size - 1] == size - 1);
        cudaFree(m);
      }
      CHECK(cudaGetLastError() == (t == 0 ? cudaErrorInvalidDevice : cudaSuccess));
    });
  }
  for (std::thread& thread : threads) thread.join();
}

SCENARIO(faultInAThread, "device-pointer-on-host") {
  int* d = deviceInts();
  std::thread([d] { d[0] = 1; }).join();  // <--
}

SCENARIO(onePastMalloc, "out-of-bounds: h[4096] is written by host code, but h has 4096 elements") {
  int* h = (int*)malloc(bytes);
  for (int i = 0; i <= n; ++i) h[i] = i;  // <--
  free(h);
}

SCENARIO(oneBeforeNew, "out-of-bounds: h[-1] is read") {
  double* h = new double[n]();
  for (int i = 0; i < n; ++i) h[i] += h[i - 1];  // <--
  delete[] h;
}

SCENARIO(onePastVector, "out-of-bounds: v[7] is written by host code, but v has 7 elements") {
  std::vector<short> v(7);
  for (size_t i = 0; i <= v.size(); ++i) v[i] = 1;  // <--
}

SCENARIO(mallocInElements, "out-of-bounds: h[1024] is written") {
  int* h = (int*)malloc(n);
  for (int i = 0; i < n; ++i) h[i] = -1;  // <--
  free(h);
  free(malloc(1 << 16));
}

SCENARIO(onePastPinnedAndManaged, "out-of-bounds: h[10] is written", "out-of-bounds: m[10] is read") {
  int *h, *m;
  cudaMallocHost(&h, 10 * sizeof(int));
  cudaMallocManaged(&m, 10 * sizeof(int));
  for (int i = 0; i <= 10; ++i) h[i] = m[i % 10] = i;  // <--
  h[0] = m[10];                                        // <--
  cudaFreeHost(h);
  cudaFree(m);
}

SCENARIO(onePastDeclaredArrays, "out-of-bounds: index 8 in an array of 8 elements",
         "out-of-bounds: index -1 in an array of 3 elements") {
  static int global[8];
  int local[3][5] = {};
  volatile int sum = 0;
  for (int i = 0; i <= 8; ++i) sum = sum + global[i];  // <--
  sum = local[sum * 0 - 1][0];                         // <--
}

SCENARIO(librarySizeTooLarge, "out-of-bounds: h[4] is written", "out-of-bounds: h[4] is read") {
  int *h = new int[4], to[5];
  std::memset(h, 0, sizeof to);   // <--
  std::memcpy(to, h, sizeof to);  // <--
}

SCENARIO(readAfterDelete, "use-after-free: h[3] is read by host code after it was freed") {
  int* h = new int[8]();
  delete[] h;
  int* other = new int[8]();
  CHECK(h[3] == other[3]);  // <--
}

SCENARIO(largeBlockAfterFree, "use-after-free: h[1000000] is written") {
  int* h = (int*)malloc(8 << 20);
  free(h);
  h[1000000] = 1;  // <--
}

SCENARIO(pointerIntoGrownVector, "use-after-free: first[0] is written") {
  std::vector<int> v(1);
  int* first = &v[0];
  v.resize(100);
  *first = 1;  // <--
}

SCENARIO(pastWhatReallocLeft, "out-of-bounds: h[90] is written") {
  int* h = (int*)realloc(calloc(100, sizeof(int)), 90 * sizeof(int));
  h[90] = 1;  // <--
}

SCENARIO(rightUsesOfTheHeap, "clean") {
  int* grown = nullptr;
  for (int i = 0; i < 100000; ++i) (grown = (int*)realloc(grown, (i + 1) * sizeof(int)))[i] = i;
  grown = (int*)realloc(grown, 3 * sizeof(int));
  CHECK(grown[2] == 2 && malloc_usable_size(grown) == 3 * sizeof(int));
  CHECK(realloc(grown, 0) == nullptr);
  // Enough that freed blocks, small and large, come into use again.
  for (int round = 0; round < 400; ++round) {
    const size_t size = round % 8 == 0 ? (1 << 20) + round : 60000 + round;
    char* block = (char*)(round % 3 == 0 ? memalign(256, size) : calloc(size, 1));
    CHECK(round % 3 == 0 ? (size_t)block % 256 == 0 : block[0] + block[size - 1] == 0);
    std::memset(block, 1, size);
    free(block);
  }
  int h[4] = {1, 2, 3, 4};
  CHECK(std::count(&h[0], &h[4], 2) == 1);
  std::ofstream("short.txt") << "ab";
  CHECK(std::fread(new char[2], 1, 100, std::fopen("short.txt", "r")) == 2);
}

SCENARIO(algorithmOnDevice, "device-pointer-on-host: The standard library's algorithms run") {
  int* d = deviceInts();
  std::sort(d, d + n);  // <--
}

SCENARIO(sizeOverflowed, "out-of-bounds: Did the size overflow", "caution: the negative number") {
  volatile int side = 50000;
  int count = unsigned(side) * side, *d;
  cudaMalloc(&d, count * sizeof(int));  // <--
  mark<<<1, 1>>>(d);
}

SCENARIO(sizeWrappedToZero, "out-of-bounds: overflows an int can come out as 0") {
  volatile int side = 32768;
  int size = sizeof(int) * side * side, *d;
  cudaMalloc(&d, size);
  mark<<<1, 1>>>(d);
}

SCENARIO(mallocOverflowed, "crash: has overflowed an int") {
  volatile int size = -8;
  char* h = (char*)malloc(size);
  h[0] = 1;  // <--
}

struct Image {
  static constexpr int width = 20, height = 8;
  int host[height][width] = {}, *device;
  size_t pitch;

  Image() { cudaMallocPitch(&device, &pitch, sizeof host[0], height); }
  ~Image() { cudaFree(device); }
  void upload() { cudaMemcpy2D(device, pitch, host, sizeof host[0], sizeof host[0], height, cudaMemcpyDefault); }
  void download() { cudaMemcpy2D(host, sizeof host[0], device, pitch, sizeof host[0], height, cudaMemcpyDefault); }
};

SCENARIO(writtenFlat, "out-of-bounds: is written as if its rows had no padding") {
  Image image;
  paint<<<image.height, image.width>>>(image.device, image.width);
  image.download();
}

SCENARIO(readFlat, "out-of-bounds: is read as if its rows had no padding", "leak") {
  Image image;
  cudaMemset(image.device, 0, image.pitch * image.height);
  image.upload();
  flatten<<<image.height, image.width>>>(deviceInts(), image.device, image.width);
}

SCENARIO(pitchAsElements, "out-of-bounds: The pitch is in bytes") {
  Image image;
  paint<<<image.height, image.width>>>(image.device, image.pitch);
}

SCENARIO(pitchedUsedEitherWay, "clean") {
  Image image;
  int* out = deviceInts();
  image.upload();
  flatten<<<image.height, image.width>>>(out, image.device, image.pitch / sizeof(int));
  paint<<<image.height, image.width>>>(image.device, image.width);
  flatten<<<image.height, image.width>>>(out, image.device, image.width);
  cudaMemcpy(image.host, image.device, sizeof image.host, cudaMemcpyDeviceToHost);
  paint<<<image.height, image.pitch / sizeof(int)>>>(image.device, image.pitch / sizeof(int));
  image.download();
  cudaFree(out);
}

SCENARIO(memsetToANumber, "caution: as an int is 16843009", "caution: to 0, so its elements") {
  int* d;
  cudaMalloc(&d, bytes);
  cudaMemset(d, 1, bytes);     // <--
  cudaMemset(d, 1024, bytes);  // <--
  cudaFree(d);
}

SCENARIO(memsetToBytes, "clean") {
  int* d;
  bool* flags;
  cudaMalloc(&d, bytes);
  cudaMalloc(&flags, n);
  for (int value : {0, -1, 0xff, 0x3f, 0x7f7f7f7f, 0x80, 0xcd}) cudaMemset(d, value, bytes);
  cudaMemset(flags, 1, n);
  cudaDeviceReset();
}

SCENARIO(callInHostFunction, "caution: must not call CUDA") {
  cudaLaunchHostFunc(0, [](void*) { cudaDeviceSynchronize(); }, nullptr);  // <--
  CHECK(cudaGetLastError() == cudaSuccess);
}

SCENARIO(eventAfterReset, "use-after-free: cudaEventRecord is given an event that has been") {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaDeviceReset();
  cudaEventRecord(event);  // <--
}

SCENARIO(printBufferFull, "caution: the 524288 bytes kept for printf are full") {
  cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 512 << 10);
  chatter<<<1, 256>>>();
  cudaDeviceSynchronize();
  chatter<<<1, 256>>>();
  chatter<<<1, 32>>>();  // <--
  cudaDeviceSynchronize();
}

SCENARIO(endlessStreams, "timeout: goes on making CUDA calls") {
  for (cudaStream_t stream;;) cudaStreamCreate(&stream);  // <--
}

SCENARIO(endlessAllocations, "timeout: goes on making CUDA calls") {
  for (void* p;;) CHECK(cudaMalloc(&p, 16 << 20) == cudaSuccess);  // <--
}
