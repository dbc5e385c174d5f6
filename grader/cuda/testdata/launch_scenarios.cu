// Kernels that launch kernels, and kernels that start before the one ahead has ended.
#include "scenario.h"

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

// Zeros, for as long as the scenario lasts.
struct Array {
  int* at;

  Array() {
    cudaMalloc(&at, bytes);
    cudaMemset(at, 0, bytes);
  }
  ~Array() { cudaFree(at); }

  int operator[](int i) const {
    int value;
    cudaMemcpy(&value, at + i, sizeof value, cudaMemcpyDeviceToHost);
    return value;
  }
};

__global__ void fill(int* p, int value) {
  p[THREAD] = value;  // <-- siblingsOfTwoBlocks, childOverruns
}

__global__ void addOne(int* p) {
  p[THREAD] += 1;  // <-- eventRecordedTooSoon, forgottenAfterAnother
}

__global__ void copy(int* to, const int* from) {
  to[THREAD] = from[THREAD];  // <-- childReadsNewMemory, childUsesFreedBlock
}

__global__ void prepare(int* p, bool barrier) {
  p[threadIdx.x] = 5;  // <-- launchBeforeTheBlockIsDone
  if (barrier) __syncthreads();
  if (threadIdx.x == 0) addOne<<<1, 64>>>(p);
}

SCENARIO(launchAfterABarrier, "clean") {
  Array a;
  prepare<<<1, 64>>>(a.at, true);
  CHECK(a[0] == 6 && a[63] == 6);
}

SCENARIO(launchBeforeTheBlockIsDone, "data-race: only of what its launching thread has done") {
  Array a;
  prepare<<<1, 64>>>(a.at, false);
}

__global__ void useResult(int* p, bool inTail) {
  fill<<<1, 32>>>(p, 7);
  if (inTail) {
    copy<<<1, 1, 0, cudaStreamTailLaunch>>>(p + 100, p + 3);
  } else {
    p[100] = 2 * p[3];  // <-- parentReadsChildsResult, parentReadsChildsNewMemory
  }
}

SCENARIO(tailReadsChildsResult, "clean") {
  Array a;
  useResult<<<1, 1>>>(a.at, true);
  CHECK(a[100] == 7);
}

SCENARIO(parentReadsChildsResult, "data-race: Nothing in the parent can wait for it") {
  Array a;
  useResult<<<1, 1>>>(a.at, false);
  CHECK(a[100] == 0);
}

SCENARIO(parentReadsChildsNewMemory, "data-race: cudaStreamTailLaunch") {
  int* p;
  cudaMalloc(&p, bytes);
  useResult<<<1, 1>>>(p, false);
  cudaFree(p);
}

enum Last { kFirstBlock, kTail, kLastToFinish };

__global__ void afterAllBlocks(int* p, Last last) {
  p[blockIdx.x] = 1;  // <-- launchBeforeOtherBlocks
  if (last == kLastToFinish) {
    __threadfence();
    if (atomicAdd(p + 100, 1) == gridDim.x - 1) addOne<<<1, 4>>>(p);
  } else if (blockIdx.x == 0) {
    addOne<<<1, 4, 0, last == kTail ? cudaStreamTailLaunch : 0>>>(p);
  }
}

SCENARIO(launchAfterOtherBlocks, "clean") {
  for (Last last : {kTail, kLastToFinish}) {
    Array a;
    afterAllBlocks<<<4, 1>>>(a.at, last);
    CHECK(a[0] == 2 && a[3] == 2);
  }
}

SCENARIO(launchBeforeOtherBlocks, "data-race: Blocks run in any order") {
  Array a;
  afterAllBlocks<<<4, 1>>>(a.at, kFirstBlock);
}

__global__ void eachFills(int* p, int stride, int step) {
  fill<<<1, 32>>>(p + blockIdx.x * stride, 1 + blockIdx.x * step);
}

SCENARIO(siblingsApartOrAgreed, "clean") {
  Array a;
  eachFills<<<2, 1>>>(a.at, 32, 1);
  CHECK(a[31] == 1 && a[32] == 2);
  eachFills<<<2, 1>>>(a.at, 16, 0);
}

SCENARIO(siblingsOfTwoBlocks, "data-race: two grids write p[0] at once") {
  Array a;
  eachFills<<<2, 1>>>(a.at, 31, 1);
}

__global__ void setByte(char* p) { *p = 1; }
__global__ void tally(int* p) { atomicAdd(p, 1); }
__global__ void shareAWord(int* p) {
  setByte<<<1, 1>>>(reinterpret_cast<char*>(p) + blockIdx.x);
  tally<<<1, 32>>>(p + 1);
  atomicAdd(p + 1, 1);
}

SCENARIO(siblingsShareAWord, "clean") {
  Array a;
  shareAWord<<<4, 1>>>(a.at);
  CHECK(a[0] == 0x01010101 && a[1] == 4 * 33);
}

__global__ void fillInAChild(int* p) { fill<<<1, 32>>>(p, 1); }
__global__ void twoInARow(int* p, bool forget) {
  fillInAChild<<<1, 1>>>(p);
  addOne<<<1, 32, 0, forget ? cudaStreamFireAndForget : 0>>>(p);
}

SCENARIO(streamWaitsForGrandchildren, "clean") {
  Array a;
  twoInARow<<<1, 1>>>(a.at, false);
  CHECK(a[31] == 2);
}

SCENARIO(forgottenAfterAnother, "data-race: Nothing makes one of these grids wait") {
  Array a;
  twoInARow<<<1, 1>>>(a.at, true);
}

__global__ void twoStreams(int* p, bool tooSoon) {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  if (tooSoon) cudaEventRecord(event, first);
  fill<<<1, 32, 0, first>>>(p, 1);
  if (!tooSoon) cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  addOne<<<1, 32, 0, second>>>(p);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}

SCENARIO(eventOrdersStreams, "clean") {
  Array a;
  twoStreams<<<1, 1>>>(a.at, false);
  CHECK(a[0] == 2);
}

SCENARIO(eventRecordedTooSoon, "data-race: one grid writes p[0] while another reads it") {
  Array a;
  twoStreams<<<1, 1>>>(a.at, true);
}

struct Job {
  char kind;
  const int* from;
  int* to;
};

__global__ void runJob(char, Job job) { job.to[0] = job.from[0]; }
__global__ void runJobAt(const Job* job) {
  job->to[0] = job->from[0];  // <-- sharedThroughMemory
}

enum Place { kLocal, kShared, kHeap };

__global__ void handOver(int* p, Place place, bool throughMemory) {
  __shared__ int tile[4];
  int own[4];
  int* from = place == kLocal ? own : tile;
  if (place == kHeap) cudaMalloc(&from, sizeof(int));
  from[0] = 9;
  Job* job = reinterpret_cast<Job*>(p + 64);
  if (throughMemory) {
    *job = {0, from, p};
    runJobAt<<<1, 1>>>(job);
  } else {
    runJob<<<1, 1>>>(0, {0, from, p});  // <-- localGivenToChild, sharedGivenToChild
  }
}

SCENARIO(heapGivenToChild, "clean") {
  for (bool throughMemory : {false, true}) {
    Array a;
    handOver<<<1, 1>>>(a.at, kHeap, throughMemory);
    CHECK(a[0] == 9);
  }
}

SCENARIO(localGivenToChild, "invalid-launch: a pointer to own, in its parent's local memory") {
  Array a;
  handOver<<<1, 1>>>(a.at, kLocal, false);
}

SCENARIO(sharedGivenToChild, "invalid-launch: a pointer to tile, in its parent's shared memory") {
  Array a;
  handOver<<<1, 1>>>(a.at, kShared, false);
}

SCENARIO(sharedThroughMemory, "invalid-launch: points to another grid's shared memory") {
  Array a;
  handOver<<<1, 1>>>(a.at, kShared, true);
}

__global__ void lendBlock(int* p, bool set) {
  int* block = new int;
  if (set) *block = 1;
  copy<<<1, 1>>>(p, block);
  addOne<<<1, 1>>>(p);
  if (set) delete block;
}

SCENARIO(childUsesFreedBlock, "use-after-free: This is in copy<<<1, 1>>>") {
  Array a;
  lendBlock<<<1, 1>>>(a.at, true);
}

SCENARIO(childReadsNewMemory, "uninitialized-read") {
  Array a;
  lendBlock<<<1, 1>>>(a.at, false);
}

__global__ void fillWith(int* p, int blocks, int threads, cudaStream_t stream, int* error) {
  fill<<<blocks, threads, 0, stream>>>(p, 1);  // <-- childTooLarge, hostsStreamInAKernel
  *error = cudaGetLastError();
}

SCENARIO(childOverruns, "out-of-bounds: which thread 0 of block 0 of fillWith<<<1, 1>>> queued") {
  Array a, error;
  fillWith<<<1, 1>>>(a.at, n / 256 + 1, 256, nullptr, error.at);
}

SCENARIO(childTooLarge, "invalid-launch: The parent goes on") {
  Array a, error;
  fillWith<<<1, 1>>>(a.at, 1, 2048, nullptr, error.at);
  CHECK(error[0] == cudaErrorInvalidConfiguration && a[0] == 0);
}

SCENARIO(hostsStreamInAKernel, "invalid-launch: a stream that its own grid did not create") {
  Array a, error;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  fillWith<<<1, 1>>>(a.at, 1, 32, stream, error.at);
  CHECK(error[0] == cudaErrorInvalidValue && a[0] == 0);
}

__global__ void setAndCopy(int* p, size_t size, bool peek) {
  cudaMemsetAsync(p, 1, 64);
  cudaMemcpyAsync(p + n - 16, p, size, cudaMemcpyDeviceToDevice);  // <-- copyInAKernelOverruns
  if (peek) p[100] = p[2];                                         // <-- parentReadsBeforeItsFill
}

SCENARIO(copyInAKernel, "clean") {
  Array a;
  setAndCopy<<<1, 1>>>(a.at, 61, false);
  CHECK(a[n - 2] == 0x01010101 && a[n - 1] == 1);
}

SCENARIO(copyInAKernelOverruns, "out-of-bounds: This is in cudaMemcpyAsync") {
  Array a;
  setAndCopy<<<1, 1>>>(a.at, 68, false);
}

SCENARIO(parentReadsBeforeItsFill, "data-race: It is written by cudaMemsetAsync") {
  Array a;
  setAndCopy<<<1, 1>>>(a.at, 64, true);
}

__global__ void halve(int* p, int count) {
  if (count == 1) {
    p[0] += 1;
    return;
  }
  halve<<<1, 1, 0, cudaStreamFireAndForget>>>(p, count / 2);
  halve<<<1, 1, 0, cudaStreamFireAndForget>>>(p + count / 2, count - count / 2);
}

SCENARIO(recursionInHalves, "clean") {
  Array a;
  for (int round = 0; round < 4; ++round) halve<<<1, 1>>>(a.at, 21);
  CHECK(a[0] == 4 && a[20] == 4 && a[21] == 0);
}

__global__ void again() {
  again<<<1, 1, 0, cudaStreamTailLaunch>>>();  // <-- tailsWithoutEnd
}

SCENARIO(tailsWithoutEnd, "timeout") {
  again<<<1, 1>>>();
  cudaDeviceSynchronize();
}

__global__ void launchMany(int* p, int count) {
  for (int i = 0; i < count; ++i) tally<<<1, 1>>>(p);  // <-- tooManyAtOnce, manyInARow
}

SCENARIO(tooManyAtOnce, "invalid-launch: over 32 launches from kernels are pending") {
  Array a;
  cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 32);
  launchMany<<<1, 40>>>(a.at, 1);
  CHECK(a[0] == 32);
}

SCENARIO(manyInARow, "caution: may be pending") {
  Array a;
  cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 32);
  launchMany<<<1, 1>>>(a.at, 40);
  CHECK(a[0] == 40);
}

SCENARIO(hostReadsWhatAChildWrites, "missing-sync: is read by the host") {
  int* p;
  cudaMallocManaged(&p, bytes);
  fillInAChild<<<1, 1>>>(p);
  CHECK(p[5] == 1);  // <--
  cudaFree(p);
}

__global__ void dependent(int* to, const int* from, bool waits) {
  to[THREAD] = 1;
  if (waits) cudaGridDependencySynchronize();
  to[THREAD] += from[THREAD];  // <-- dependentNeverWaits
}

void launchDependent(bool startsEarly, bool waits) {
  Array a, b;
  fill<<<2, 32>>>(a.at, 4);
  cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization};
  attribute.val.programmaticStreamSerializationAllowed = startsEarly;
  const cudaLaunchConfig_t config{2, 32, 0, nullptr, &attribute, 1};
  cudaLaunchKernelEx(&config, dependent, b.at, a.at, waits);
  CHECK(b[63] == 5);
}

SCENARIO(dependentWaits, "clean") {
  launchDependent(true, true);
  launchDependent(false, false);
}

SCENARIO(dependentNeverWaits, "missing-sync: cudaGridDependencySynchronize") {
  launchDependent(true, false);
}
