// For quick/quick_runs_test.cpp. Each is launched as <<<dim3(8, 8), dim3(16, 16)>>> on 65,536 ints.
#include <cassert>

#include "async_ptx.cuh"

constexpr int kTile = 16, kSide = 128, kThreads = kSide * kSide;

__device__ int column() { return blockIdx.x * kTile + threadIdx.x; }
__device__ int row() { return blockIdx.y * kTile + threadIdx.y; }
__device__ int own() { return row() * kSide + column(); }
__device__ int inBlock() { return threadIdx.y * kTile + threadIdx.x; }

extern "C" __global__ void product(int* out, const int* in, int) {
  out[own()] = 0;
  for (int k = 0; k < 8; ++k) out[own()] += in[row() * kSide + k] * in[k * kSide + column()];
}

extern "C" __global__ void twoBuffers(int* out, const int* in, int) {
  __shared__ int tiles[2][kTile][kTile + 1];
  int sum = 0;
  for (int lap = 0; lap < 3; ++lap) {
    tiles[lap % 2][threadIdx.y][threadIdx.x] = in[own() + lap];
    if (lap > 0) sum += tiles[1 - lap % 2][threadIdx.x][threadIdx.y] + tiles[1 - lap % 2][2][3];
    __syncthreads();
  }
  out[own()] = sum;
}

__constant__ double weights[2] = {0.25, 0.125};

extern "C" __global__ void stencil(double* out, const int* in, int) {
  const int x = column(), y = row();
  assert(x < kSide);
  if (x == 0 || y == 0 || x == kSide - 1 || y == kSide - 1) return;
  const int* at = in + own();
  out[own()] = weights[0] * at[0] + weights[1] * (at[-1] + at[1] + at[-kSide] + at[kSide]);
}

__device__ float3 operator-(const float3& a, const float3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ void operator+=(float3& a, float3 b) { a = {a.x + b.x, a.y + b.y, a.z + b.z}; }

extern "C" __global__ void forces(float3* out, const int4* in, int) {
  const float3 me = make_float3(column(), row(), 0.5f);
  float3 sum{};
  for (int k = 0; k < 3; ++k) {
    const int4 other = in[k];
    const float3 d = make_float3(other.x, other.y, other.z) - me;
    const float pull = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z) * sinf(d.x);
    sum += make_float3(d.x * pull, d.y * pull, d.z * pull);
  }
  out[own()] = sum;
}

extern "C" __global__ void histogram(int* out, const unsigned char* in, int) {
  __shared__ int bins[256];
  bins[inBlock()] = 0;
  __syncthreads();
  for (int k = own(); k < 3 * kThreads; k += kThreads) atomicAdd(&bins[in[k]], 1);
  __syncthreads();
  atomicAdd(&out[inBlock()], bins[inBlock()]);
}

// Rounding makes the sum depend on the order of the blocks.
extern "C" __global__ void sumOfFloats(float* out, const int* in, int) {
  float sum = 1.0f / (1 + in[own()] % 97);
  for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(~0U, sum, by);
  if (inBlock() % 32 == 0) atomicAdd(out, sum);
}

extern "C" __global__ void compact(int* out, const int* in, int) {
  if (in[own()] % 3 == 0) out[1 + atomicAdd(out, 1)] = own();
}

extern "C" __global__ void treeSum(int* out, const int* in, int) {
  int* part = out + (blockIdx.y * 8 + blockIdx.x) * 256;
  for (int half = 128; half > 0; half /= 2) {
    if (inBlock() < half) part[inBlock()] += part[inBlock() + half];
    __syncthreads();
  }
}

extern "C" __global__ void bytesAndArrays(unsigned char* out, const int* in, int n) {
  unsigned char window[5];
  for (int k = 0; k < 5; ++k) window[k] = in[own() + k] * 41;
  int chosen;
  if (n > 0) chosen = window[window[0] % 5];
  if (n > 1) out[own()] += chosen;
}

// All read one field, and each writes another of its own.
extern "C" __global__ void fieldsOfAStruct(int4* out, const int* in, int) {
  const int4 me = out[own()];
  int sum = me.x;
  for (int k = 0; k < 3; ++k) sum += out[5000 * k].x;
  out[own()].y = me.y + sum;
}

extern "C" __global__ void flag(int* out, const int* in, int n) {
  if (in[own()] % 5 == 0) out[own() % 3] = n;
}

extern "C" __global__ void wrongFlagOfTwoValues(int* out, const int* in, int n) {
  if (own() < 64) out[0] = n;
  if (own() == kThreads - 1) out[0] = 0;
}

extern "C" __global__ void wrongReadOfAFlag(int* out, const int* in, int n) {
  if (own() < 64) out[0] = n;
  if (own() == kThreads - 1) out[1 + out[0] % 2] = n;
}

__device__ char3 brighter(char3 pixel, int by) {
  char3 other;
  other.x = pixel.z + by;
  other.y = pixel.x;
  if (by != 0) other.z = pixel.y;
  return other;
}

extern "C" __global__ void pixels(int* out, const char3* in, int n) {
  const char3 pixel = brighter(in[own()], n);
  __barrier_sync(0);
  out[own()] = pixel.x + 3 * pixel.y - pixel.z;
}

extern "C" __global__ void wrongOtherBarrier(int* out, const int* in, int n) {
  __barrier_sync(own() >= kThreads - kSide * 2 ? 1 : 0);
}

// The mistake is whoever's uses the pointer.
extern "C" __global__ void wrongKeptAddress(int** out, const int* in, int n) {
  int mine = n;
  out[own()] = &mine;
}

extern "C" __global__ void wrongLostUpdate(int* out, const int* in, int n) {
  out[own() == kThreads - 1 ? 0 : own()] += n;
}

extern "C" __global__ void wrongTestAndSet(int* out, const int* in, int n) {
  const int old = out[kThreads];
  out[kThreads] = n;
  out[own()] = old;
}

extern "C" __global__ void wrongFarWriters(int* out, const int* in, int) {
  out[own() == kThreads - 1 ? 0 : own()] = own();
}

extern "C" __global__ void wrongFarReader(int* out, const int* in, int) {
  out[own()] += own() == 5 ? out[kThreads - 1] : 1;
}

extern "C" __global__ void wrongLateReader(int* out, const int* in, int) {
  out[own()] = own() == kThreads - 1 ? out[5] : 1;
}

extern "C" __global__ void wrongReadOfACounter(int* out, const int* in, int) {
  atomicAdd(out, 1);
  if (own() == kThreads - 1) out[1] = out[0];
}

extern "C" __global__ void wrongByteOfAWord(int* out, const int* in, int) {
  out[own()] = 1;
  if (own() == kThreads - 1) reinterpret_cast<char*>(out)[4 * own() - 1] = 2;
}

extern "C" __global__ void wrongLastIndex(int* out, const int* in, int) {
  out[own()] += in[4 * own() + 4];
}

// In its lowest 32 bits, the last lane's index follows the others'.
extern "C" __global__ void wrongWrappedIndex(int* out, const int* in, int n) {
  const int* far = in - 0x7fff0004L * (n / 1000);
  out[own()] = far[static_cast<int>(0x7fff0000U + 4 * own() + 4)];
}

extern "C" __global__ void wrongUnsetInput(int* out, const int* in, int) {
  out[kThreads + own()] = 3 * out[kThreads - 1 - own()];
}

extern "C" __global__ void wrongUnsetCounter(int* out, const int* in, int) { atomicAdd(out, 1); }

extern "C" __global__ void wrongUnsetInTheLastBlock(int* out, const int* in, int) {
  __shared__ int tile[256];
  if (own() != kThreads - 1) tile[inBlock()] = 1;
  __syncthreads();
  out[own()] = 3 * tile[255 - inBlock()];
}

extern "C" __global__ void wrongSecondLap(int* out, const int* in, int n) {
  __shared__ int tile[256];
  for (int lap = 0; lap < n / 500; ++lap) {
    tile[inBlock()] = lap;
    __syncthreads();
    out[own()] += tile[255 - inBlock()];
    if (blockIdx.y < 7) __syncthreads();
  }
}

extern "C" __global__ void wrongExitOfAWarp(int* out, const int* in, int) {
  if (row() >= kSide - 2) return;
  __syncthreads();
  out[own()] = 1;
}

extern "C" __global__ void wrongLocalIndex(int* out, const int* in, int n) {
  int values[4] = {1, 2, 3, n};
  out[own()] = values[own() == kThreads - 1 ? n / 250 : own() % 4];
}

extern "C" __global__ void copiedInStages(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[2][1024];
  const int t = threadIdx.y * 16 + threadIdx.x, block = blockIdx.y * 8 + blockIdx.x;
  int sum = 0;
  copy<16>(&tile[0][4 * t], &in[4 * t]), commit();
  for (int k = 0; k < 5; ++k) {
    waitGroup();
    __syncthreads();
    if (k % 2 == 0) copy<16>(&tile[1][4 * t], &in[4 * (t + k + block)], t < 200 ? 16 : 0);
    if (k % 2 == 1) copyIf(t % 8 != 3, &tile[0][4 * t], &in[8 * t]);
    commit();
    sum += tile[k % 2][1023 - t] * __isGlobal(in) + tile[k % 2][t / 4] * __isShared(tile);
  }
  out[block * 256 + t] = sum;
}

extern "C" __global__ void stagesByChoice(int* out, const int* in, int n) {
  __shared__ int tile[2][64];
  if (blockIdx.x > 1 || blockDim.y > 1) return;
  const int t = threadIdx.x, choice = gridDim.x;
  int sum = 0;
  copy(&tile[0][t], &in[t]), commit();
  for (int k = 0; k < 3; ++k) {
    if (k < 2) copy(&tile[(k + 1) % 2][t], &in[64 * k + t]);
    if (k < 2 || !(choice & 1)) commit();
    choice & 2 ? waitGroup<0>() : choice & 4 ? waitGroup<2>() : waitGroup<1>();
    if (!(choice & 8)) __syncthreads();
    sum += tile[k % 2][choice & 16 ? t : 63 - t];
    if ((choice & 96) == 96) tile[1][t] = sum;
    if (!(choice & 32)) __syncthreads();
  }
  out[64 * blockIdx.x + t] = sum;
}
