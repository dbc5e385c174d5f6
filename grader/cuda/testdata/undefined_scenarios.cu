// What is found only with RuntimeOptions::findsUndefinedOnHost, and its correct look-alikes.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>
#include <thread>
#include <vector>

#include "scenario.h"

struct Sample {
  char grade;
  double value;
  int station;
};

__global__ void count(int* p, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) p[i] = i + 1;
}

__global__ void reverse(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[n - 1 - i];  // <-- uploadTooShort copiedTwice
}

__global__ void halfATile(int* out) {
  __shared__ int tile[64];
  if (threadIdx.x < 32) tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];  // <-- sharedCopiedOut sharedCopiedToManaged sharedCopiedToMapped
}

__global__ void add(int* total) { atomicAdd(total, 1); }  // <-- managedNeverZeroed

__global__ void twice(int* p) { p[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }  // <-- sentBackAndUsed halfFilledInput pinnedInput pinnedGivenToAKernel

__global__ void sample(Sample* p) {
  p[threadIdx.x].grade = 'a';
  p[threadIdx.x].value = -1.0 * threadIdx.x;
  p[threadIdx.x].station = threadIdx.x;
}

__global__ void move(float3* p) { p[threadIdx.x].y += 1; }
__global__ void greet(char* text) { text[threadIdx.x] = "good day"[threadIdx.x]; }

// Only the first `written` are, each with its index and 1.
static void download(void* to, int written = n / 2, size_t size = bytes) {
  int* d;
  cudaMalloc(&d, bytes);
  count<<<n / 256, 256>>>(d, written);
  cudaMemcpy(to, d, size, cudaMemcpyDeviceToHost);  // <-- elementsCopiedBack pointersSizeCopiedBack
  cudaFree(d);
}

template <class T>
static T* managed(int size) {
  T* p;
  cudaMallocManaged(&p, size * sizeof(T));
  return p;
}

SCENARIO(lastOneCompared, "uninitialized-read: d[4095] is used by the host") {
  int h[n], wrong = 0;
  download(h, n - 1);
  for (int i = 0; i < n; ++i) wrong += h[i] != i + 1;  // <--
  CHECK(wrong == 1);
}

SCENARIO(printed, "uninitialized-read: cudaMemcpy brought it to the host") {
  static float h[n];
  download(h);
  std::printf("%f\n", h[n - 1]);  // <--
}

SCENARIO(summedInALibrary, "uninitialized-read: d[2048]") {
  std::vector<int> h(n);
  download(h.data());
  CHECK(std::accumulate(h.begin(), h.end(), 0) == 2048 * 2049 / 2);  // <--
}

SCENARIO(decidesAStore, "uninitialized-read: d[2048]") {
  static int h[n], ok = 1;
  download(h);
  for (int i = 0; i < n; ++i) {
    if (h[i] != i + 1) ok = 0;  // <--
  }
  CHECK(ok == 0);
}

SCENARIO(computedAndStored, "uninitialized-read: d[2048]") {
  std::vector<int> h(n), next(n);
  download(h.data());
  for (int i = 0; i < n; ++i) next[i] = h[i] + 1;  // <--
  CHECK(next[n - 1] == 1);
}

SCENARIO(largestError, "uninitialized-read: d[2048]") {
  std::vector<int> h(n);
  download(h.data());
  int worst = 0;
  for (int i = 0; i < n; ++i) worst = std::max(worst, std::abs(h[i] - i - 1));  // <--
  CHECK(worst == n);
}

SCENARIO(comparedAsBytes, "uninitialized-read: d[2048]") {
  int h[n], expected[n];
  std::iota(expected, expected + n, 1);
  download(h);
  CHECK(std::memcmp(h, expected, bytes) != 0);  // <--
}

SCENARIO(readAsBytes, "uninitialized-read: d[2048]") {
  unsigned char h[bytes];
  download(h);
  CHECK(h[bytes / 2 + 1] == 0);  // <--
}

SCENARIO(writtenToAFile, "uninitialized-read: d[2048]") {
  int h[n], back[n];
  download(h);
  std::ofstream("out.bin").write((char*)h, bytes);  // <--
  std::ifstream("out.bin").read((char*)back, bytes);
  CHECK(back[0] == 1 && back[n - 1] == 0);
}

SCENARIO(usedAfterManyCopies, "uninitialized-read: an element of d") {
  int h[n];
  download(h);
  std::vector<int> whole(h, h + n), byElement(n);
  for (int i = 0; i < n; ++i) byElement[i] = whole[i];
  std::vector<float2> pairs;
  pairs.push_back(*(float2*)&byElement[n - 2]);
  CHECK(pairs[0].y == 0);  // <--
}

SCENARIO(firstWrongByte, "uninitialized-read: d[8] is used", "leak") {
  unsigned char h[64], *d;
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 7, 8);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  CHECK(h[7] == 7 && h[8] == 0);  // <--
}

SCENARIO(endOfARow, "uninitialized-read: an element of d is used", "leak") {
  int h[4][10], *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, sizeof h[0], 4);
  cudaMemset2D(d, pitch, 0, 8 * sizeof(int), 4);
  cudaMemcpy2D(h, sizeof h[0], d, pitch, sizeof h[0], 4, cudaMemcpyDeviceToHost);
  CHECK(h[0][9] == 0);  // <--
}

SCENARIO(inPinnedMemory, "uninitialized-read: d[4095]", "leak") {
  int* h;
  cudaMallocHost(&h, bytes);
  download(h);
  CHECK(h[n - 1] == 0);  // <--
}

SCENARIO(sharedCopiedOut, "uninitialized-read: The host then uses such a value on line", "leak") {
  int h[64], *d;
  cudaMalloc(&d, sizeof h);
  halfATile<<<1, 64>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  CHECK(std::count(h, h + 64, 1) == 32);
}

SCENARIO(sharedCopiedToManaged, "uninitialized-read: tile[32] is read", "leak") {
  int *m = managed<int>(64), *other = managed<int>(1);
  std::memset(m, 1, 64 * sizeof(int));
  halfATile<<<1, 64>>>(m);
  count<<<1, 1>>>(other, 1);
  cudaDeviceSynchronize();
  CHECK(m[40] != 1);
}

SCENARIO(sharedCopiedToMapped, "uninitialized-read: tile[32] is read", "leak") {
  int* h;
  cudaHostAlloc(&h, 64 * sizeof(int), cudaHostAllocMapped);
  halfATile<<<1, 64>>>(h);
  cudaDeviceSynchronize();
  CHECK(h[40] != 1);
}

SCENARIO(uploadTooShort, "uninitialized-read: The copy into a moved 4096 of its 16384 bytes",
         "leak", "leak") {
  int h[n] = {}, *a, *b;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMemcpy(a, h, n, cudaMemcpyHostToDevice);
  reverse<<<n / 256, 256>>>(a, b);
  cudaMemcpy(h, b, bytes, cudaMemcpyDeviceToHost);
  CHECK(h[0] == 0);
}

SCENARIO(copiedTwice, "uninitialized-read: a[4095] is read, but nothing has written it",
         "leak", "leak") {
  int h[n], *a, *b;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  reverse<<<n / 256, 256>>>(a, b);
  cudaMemcpy(a, b, bytes, cudaMemcpyDeviceToDevice);
  cudaMemcpy(h, a, bytes, cudaMemcpyDeviceToHost);
  CHECK(h[0] == 0);
}

SCENARIO(sentBackAndUsed, "uninitialized-read: p[2048] is read", "leak") {
  int h[n], *d;
  download(h);
  cudaMalloc(&d, bytes);
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
  twice<<<n / 256, 256>>>(d);
}

SCENARIO(managedNeverZeroed, "uninitialized-read: total[0] is read", "leak") {
  int* total = managed<int>(1);
  add<<<1, 32>>>(total);
  cudaDeviceSynchronize();
  CHECK(*total == 32);
}

SCENARIO(managedPastTheGrid, "uninitialized-read: p[3840] is used by the host", "leak") {
  int* m = managed<int>(n - 1);
  count<<<(n - 1) / 256, 256>>>(m, n - 1);
  cudaDeviceSynchronize();
  CHECK(m[3839] == 3840);
  CHECK(m[3840] == 0);  // <--
}

SCENARIO(elementsCopiedBack, "bad-copy: only 4096 of the 16384 bytes of d are copied back") {
  std::vector<int> h(n);
  download(h.data(), n, n);
  CHECK(std::count(h.begin(), h.end(), 0) == n / 4 * 3);
}

SCENARIO(pointersSizeCopiedBack, "bad-copy: The sizeof a pointer is 8") {
  int* h = (int*)calloc(n, sizeof(int));
  download(h, n, sizeof h);
  CHECK(h[2] == 0);
}

SCENARIO(smallRegisteredArray, "missing-sync: while cudaMemcpyAsync may still be writing it",
         "leak") {
  int h[16], *d;
  cudaHostRegister(h, sizeof h, 0);
  cudaMalloc(&d, sizeof h);
  count<<<1, 16>>>(d, 16);
  cudaMemcpyAsync(h, d, sizeof h, cudaMemcpyDeviceToHost);
  CHECK(h[3] == 4);  // <--
}

SCENARIO(managedFilledAfterTheLaunch, "missing-sync: is written by the host", "leak") {
  int* m = managed<int>(32);
  twice<<<1, 32>>>(m);
  m[0] = 1;  // <--
}

SCENARIO(onlyTheWrittenPart, "clean") {
  std::vector<int> h(n);
  download(h.data());
  CHECK(std::accumulate(h.begin(), h.begin() + n / 2, 0) == 2048 * 2049 / 2);
}

SCENARIO(onlyPassedOn, "clean") {
  struct Pair {
    int a, b;
  };
  static int h[n], byElement[n];
  download(h);
  std::vector<int> whole(h, h + n), indexed(n), pushed;
  std::vector<Pair> pairs(n / 2);
  std::vector<double2> quads;
  std::vector<char> chars(bytes);
  for (int i = 0; i < n; ++i) byElement[i] = h[i];
  for (int i = 0; i < n; ++i) indexed[i] = whole[i];
  for (int i = 0; i < n; ++i) pushed.push_back(indexed[i]);
  for (size_t i = 0; i < bytes; ++i) chars[i] = ((char*)h)[i];
  for (int i = 0; i < n / 2; ++i) {
#if __GNUC__ >= 12  // gcc 11 announces this just as it does the load of a double
    const int2 local = ((int2*)h)[i];
    ((int2*)byElement)[i] = local;
#endif
    pairs[i] = ((Pair*)h)[i];
  }
  for (int i = 0; i < n / 4; ++i) quads.push_back(((double2*)whole.data())[i]);
  std::reverse(pushed.begin(), pushed.end());
  CHECK(std::memcmp(h, whole.data(), bytes) == 0);
  CHECK(pushed[n - 1] == 1 && pairs[1].b == 4 && byElement[7] == 8 && chars[4] == 2);
}

SCENARIO(structInALocalVariable, "clean") {
  int4 h[n / 4];
  download(h, 3);
  const int4 first = h[0];
  CHECK(first.z == 3 && first.w == 0);
}

SCENARIO(overwrittenBeforeUse, "clean") {
  int h[n];
  download(h, 0);
  h[0] = 0;
  std::memset(h + 1, 0, sizeof(int));
  std::sscanf("0", "%d", &h[2]);
  *(int2*)&h[4] = make_int2(0, 0);
  CHECK(h[0] + h[1] + h[2] + h[4] + h[5] == 0);
  unsigned char* raw = (unsigned char*)(h + 8);
  for (int i = 0; i < 1024; ++i) {
    raw[i] = i / 4;
    CHECK(raw[i] == i / 4);
  }
}

SCENARIO(paddedStructs, "clean") {
  std::vector<Sample> h(32);
  Sample* d;
  cudaMalloc(&d, 32 * sizeof(Sample));
  sample<<<1, 32>>>(d);
  cudaMemcpy(h.data(), d, 32 * sizeof(Sample), cudaMemcpyDeviceToHost);
  cudaFree(d);
  std::sort(h.begin(), h.end(), [](Sample a, Sample b) { return a.value < b.value; });
  CHECK(h[0].station == 31 && h[0].grade == 'a');
  CHECK(std::fwrite(h.data(), sizeof(Sample), 32, std::fopen("out.bin", "w")) == 32);
}

SCENARIO(managedFilledInManyWays, "clean") {
  float3* m = managed<float3>(32);
  for (int i = 0; i < 16; ++i) m[i] = make_float3(0, 0, 0);
  for (int i = 16; i < 32; ++i) std::sscanf("0", "%f", &m[i].y);
  for (int step = 0; step < 3; ++step) move<<<1, 32>>>(m);
  cudaDeviceSynchronize();
  CHECK(m[0].y == 3 && m[31].y == 3 && m[0].z == 0);
  m[31].x = 0;
  cudaMemset(&m[31].z, 0, sizeof(float));
  CHECK(m[31].x == m[31].z);
  cudaFree(m);
}

SCENARIO(managedFilledByThreads, "clean") {
  int* m = managed<int>(n);
  std::atomic<int> done = 0;
  const auto half = [&](int* part) {
    std::fill(part, part + n / 4, 0);
    twice<<<n / 4 / 256, 256, 0, cudaStreamPerThread>>>(part);
    cudaStreamSynchronize(cudaStreamPerThread);
    done += 1 + part[7];
  };
  std::thread first(half, m), second(half, m + n / 2);
  first.join();
  second.join();
  CHECK(done == 2);
  cudaFree(m);
}

SCENARIO(textEndsAsOnAGpu, "clean") {
  char h[64], *d;
  cudaMalloc(&d, sizeof h);
  greet<<<1, 8>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  CHECK(std::strcmp(h, "good day") == 0);
}

SCENARIO(copiedBackInQuarters, "clean") {
  int h[n] = {}, *d;
  cudaMalloc(&d, bytes);
  count<<<n / 256, 256>>>(d, n);
  for (int at = 0; at < n; at += n / 4) {
    cudaMemcpy(h + at, d + at, bytes / 4, cudaMemcpyDeviceToHost);
    CHECK(h[at] == at + 1);
  }
  cudaFree(d);
}

SCENARIO(quarterCopiedAndTheRestCleared, "clean") {
  int h[n];
  std::fill(h, h + n, -1);
  download(h, n, bytes / 4);
  std::memset(h + n / 4, 0, bytes / 4 * 3);
  CHECK(h[n - 1] == 0);
}

SCENARIO(anyNumberSurvives, "clean") {
  int *m = managed<int>(2), *d, back = 0;
  m[0] = -105578249;
  std::sscanf("-105578249", "%d", &m[1]);
  cudaMalloc(&d, sizeof(int));
  cudaMemcpy(d, m + 1, sizeof(int), cudaMemcpyDefault);
  twice<<<1, 1>>>(d);
  cudaMemcpy(&back, d, sizeof(int), cudaMemcpyDeviceToHost);
  CHECK(m[0] == -105578249 && m[1] == m[0] && back == 2 * m[0]);
  cudaFree(m);
  cudaFree(d);
}

SCENARIO(aLibrarySeesTheDevicesBytes, "clean") {
  int h[n];
  download(h, 0);
  CHECK(std::snprintf(nullptr, 0, "<%s>", (char*)h) == 2);
}

SCENARIO(managedZeroedInManyWays, "clean") {
  int* m[8];
  for (int*& each : m) each = managed<int>(2);
  *(int2*)m[0] = make_int2(0, 0);
  std::memset(m[1], 0, 8);
  bzero(m[2], 8);
  std::istringstream("0 0") >> m[3][0] >> m[3][1];
  std::ofstream("zeros.bin").write((char*)m[0], 8);
  std::ifstream("zeros.bin").read((char*)m[4], 8);
  CHECK(std::fread(m[5], 4, 2, std::fopen("zeros.bin", "r")) == 2);
  CHECK(read(open("zeros.bin", O_RDONLY), m[6], 8) == 8);
  for (int i = 0; i < 2; ++i) __atomic_store_n(&m[7][i], 0, __ATOMIC_RELAXED);
  for (int* each : m) {
    CHECK(each[0] == 0);
    twice<<<1, 2>>>(each);
    cudaFree(each);
  }
}

SCENARIO(writtenByAnUnknownLibrary, "clean") {
  char *text = managed<char>(64), *other = managed<char>(64);
  std::snprintf(text, 64, "%d", 1234);
  std::snprintf(other, 64, "%d", 1234);
  CHECK(text[0] == '1' && text[4] == 0);
  twice<<<1, 2>>>((int*)other);
  cudaFree(text);
  cudaFree(other);
}

static void leaveOnTheStack() {
  int h[n];
  download(h, 0);
}

static int largerOf(int a, int b) { return std::max(a, b); }

SCENARIO(stackAndHeapAreReused, "clean") {
  leaveOnTheStack();
  CHECK(largerOf(0, 0) == 0);
  int* h = (int*)malloc(bytes);
  download(h, 0);
  free(h);
  h = (int*)calloc(n, sizeof(int));
  CHECK(h[n / 2] == 0);
}

SCENARIO(variableLengthArrayAfterACall, "uninitialized-read: d[2048]") {
  volatile int size = n;
  int h[size];
  download(h);
  CHECK(largerOf(1, 2) == 2);
  CHECK(h[n / 2] == 0);  // <--
}

SCENARIO(zerosStoredBesideACopy, "clean") {
  std::vector<int> h(n), copy(n), flags(n);
  int *from = h.data(), *zeros = flags.data();
  download(from);
  for (int i = 0; i < n; ++i) {
    zeros[i] = 0;
    copy.at(i) = from[i];
  }
  CHECK(std::count(zeros, zeros + n, 0) == n);
}

SCENARIO(copiedStructIsFilledIn, "clean") {
  int2 h[n / 2];
  download(h, 0);
  int2 pair = h[0];
  [](int2& it) { it.x = 1, it.y = 0; }(pair);
  CHECK(pair.x == 1 && pair.y == 0);
}

SCENARIO(comparedWithZeros, "uninitialized-read: d[0]") {
  int h[n], expected[n] = {};
  download(h, 0);
  CHECK(std::memcmp(h, expected, bytes) == 0);  // <--
}

SCENARIO(onlyTheFirstUseCounts, "uninitialized-read: d[4095]") {
  int h[n], other[n];
  download(h);
  CHECK(h[n - 1] == 0);  // <--
  download(other);
  CHECK(other[n - 2] == 0);
}

SCENARIO(unwrittenAfterAMistake, "invalid-launch: no blocks") {
  int* m = managed<int>(1);
  count<<<0, 1>>>(m, 1);  // <--
  CHECK(*m == 0);
  cudaFree(m);
}

SCENARIO(onlyTheChangedQuarterCopiedBack, "clean") {
  int h[n] = {}, *d;
  cudaMalloc(&d, bytes);
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
  count<<<n / 256, 256>>>(d, n / 4);
  cudaMemcpy(h, d, bytes / 4, cudaMemcpyDeviceToHost);
  CHECK(h[n - 1] == 0);
  cudaFree(d);
}

SCENARIO(quarterCopiedAndAllSentBack, "clean") {
  int h[n] = {}, *d;
  download(h, n, bytes / 4);
  cudaMalloc(&d, bytes);
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
  twice<<<n / 256, 256>>>(d);
  cudaFree(d);
}

static void doubleOnGpu(const int* h) {
  int* d;
  cudaMalloc(&d, bytes);
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
  twice<<<n / 256, 256>>>(d);
  cudaFree(d);
}

SCENARIO(halfFilledInput, "uninitialized-read: It was copied from h[2048] on the host") {
  int* h = new int[n];
  for (int i = 0; i < n / 2; ++i) h[i] = i;
  doubleOnGpu(h);
}

SCENARIO(pinnedInput, "uninitialized-read: It was copied from h[0] on the host", "leak") {
  int* h;
  cudaMallocHost(&h, bytes);
  doubleOnGpu(h);
}

SCENARIO(pinnedGivenToAKernel, "uninitialized-read: p[1] is read", "leak") {
  int* h;
  cudaMallocHost(&h, bytes);
  h[0] = 1;
  twice<<<1, 2>>>(h);
}

SCENARIO(sumNeverZeroed, "uninitialized-read: sums[2] is used by the host") {
  float* sums = (float*)malloc(4 * sizeof(float));
  sums[2] += 1;  // <--
}

SCENARIO(inputsFilledInManyWays, "clean") {
  doubleOnGpu((int*)calloc(n, sizeof(int)));
  doubleOnGpu(new int[n]());
  doubleOnGpu((int*)std::memset(malloc(bytes), 0, bytes));
  doubleOnGpu((int*)std::strncpy((char*)malloc(bytes), "", bytes));
  int* h = (int*)malloc(sizeof(int));
  cudaGetDevice(h);
  CHECK(*h == 0);
  h = (int*)realloc(h, bytes);
  std::fill(h + 1, h + n, int(0xbebebebe));
  doubleOnGpu(h);
  CHECK(h[1] == int(0xbebebebe));
  char *text = (char*)malloc(8), *copy = new char[1];
  std::snprintf(text, 8, "a%c", 0xbe);
  copy[0] = text[1];
  CHECK(copy[0] == char(0xbe));
  CHECK((new std::string[2])[1].empty());
}

SCENARIO(unfilledOutputUploaded, "clean") {
  int *h = new int[n], *d;
  cudaMalloc(&d, bytes);
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
  count<<<n / 256, 256>>>(d, n);
  cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost);
  CHECK(h[n - 1] == n);
  cudaFree(d);
}

SCENARIO(smallStructsNeverUsed, "clean") {
  float2 h[n / 2];
  download(h, 0);
  for (float2 pair : h) (void)pair;
}

SCENARIO(numberUsedBesideSmallStructs, "uninitialized-read: d[0]") {
  std::vector<double> h(n / 2);
  const float2 other = {1, 2};
  download(h.data(), 0);
  for (double value : h) CHECK(value < other.x);  // <--
}

// An optimiser would drop or merge these, so they hold the twin to the exact build.

static int sumOf(const int* values, int size) {
  int sum = 0;
  for (int i = 0; i <= size; ++i) sum += values[i];  // <-- sumNobodyUses
  return sum;
}

SCENARIO(sumNobodyUses, "out-of-bounds: values[4096]") {
  int* h = (int*)calloc(n, sizeof(int));
  sumOf(h, n);
  free(h);
}

SCENARIO(storeNobodyReads, "out-of-bounds: h[3]") {
  int* h = new int[3];
  for (int i = 0; i <= 3; ++i) h[i] = i;  // <--
  delete[] h;
}

SCENARIO(unalignedReadOverTheEnd, "out-of-bounds: text[16]") {
  char* text = (char*)calloc(16, 1);
  volatile int offset = 14;
  CHECK(*(int*)(text + offset - 2) == 0);
  CHECK(*(int*)(text + offset) != 1);  // <--
}

struct Body {
  float x, y, z, vx, vy, vz, mass;
};

static void copyBodies(bool withSpeed) {
  Body *bodies = new Body[n], *copies = new Body[n]();
  for (int i = n - 1; i >= 0; --i) {
    bodies[i].mass = bodies[i].x = bodies[i].y = bodies[i].z = bodies[i].vy = bodies[i].vz = 1;
    if (withSpeed || i != 9) bodies[i].vx = 1;
  }
  for (int i = 0; i < n; ++i) CHECK(bodies[i].x == bodies[i].mass);
  for (int i = 0; i < n; ++i) copies[i] = bodies[i];
  for (int i = 0; i < n; ++i) CHECK(copies[i].vx != 0);  // <-- middleOfAStructCopied
}

SCENARIO(middleOfAStructCopied, "uninitialized-read: ") { copyBodies(false); }

SCENARIO(wholeStructCopied, "clean") { copyBodies(true); }

// Large enough for whole leaves of the shadow, which are shared, and given back when clean.
static void fillLargeArray(int skipped) {
  constexpr int size = 1 << 18;
  int* h = (int*)malloc(size * sizeof(int));
  for (int i = 0; i < size; ++i) {
    if (i != skipped) h[i] = 1;
  }
  for (int i = 0; i < size; ++i) CHECK(h[i] != 0);  // <-- oneOfALargeArraySkipped
  free(h);
}

SCENARIO(oneOfALargeArraySkipped, "uninitialized-read: h[100000]") {
  fillLargeArray(-1);
  fillLargeArray(100000);
}

SCENARIO(largeArraysFilled, "clean") {
  fillLargeArray(-1);
  fillLargeArray(-1);
}
