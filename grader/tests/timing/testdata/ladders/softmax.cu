// The softmax of each row of 1024 floats.
#include "ladder.h"

constexpr int kRow = 1024;

__device__ float warpMax(float x) {
  for (int step = 16; step > 0; step /= 2) x = fmaxf(x, __shfl_xor_sync(kAllLanes, x, step));
  return x;
}

__global__ void rowPerThread(const float* in, float* out) {
  const float* row = in + threadIndex() * kRow;
  float most = -INFINITY, sum = 0;
  for (int i = 0; i < kRow; ++i) most = fmaxf(most, row[i]);
  for (int i = 0; i < kRow; ++i) sum += expf(row[i] - most);
  for (int i = 0; i < kRow; ++i) out[threadIndex() * kRow + i] = expf(row[i] - most) / sum;
}

__global__ void rowPerWarp(const float* in, float* out) {
  int first = threadIndex() / 32 * kRow, lane = threadIdx.x % 32;
  float most = -INFINITY, sum = 0;
  for (int i = lane; i < kRow; i += 32) most = fmaxf(most, in[first + i]);
  most = warpMax(most);
  for (int i = lane; i < kRow; i += 32) sum += expf(in[first + i] - most);
  sum = warpSum(sum);
  for (int i = lane; i < kRow; i += 32) out[first + i] = expf(in[first + i] - most) / sum;
}

__global__ void rowPerWarpOnline(const float* in, float* out) {
  int first = threadIndex() / 32 * kRow, lane = threadIdx.x % 32;
  float mine = -INFINITY, sum = 0;
  for (int i = lane; i < kRow; i += 32) {
    float x = in[first + i], next = fmaxf(mine, x);
    sum = sum * __expf(mine - next) + __expf(x - next);
    mine = next;
  }
  float most = warpMax(mine), scale = 1 / warpSum(sum * __expf(mine - most));
  for (int i = lane; i < kRow; i += 32) out[first + i] = __expf(in[first + i] - most) * scale;
}

__global__ void rowInRegisters(const float* in, float* out) {
  int first = threadIndex() / 32 * kRow + threadIdx.x % 32;
  float held[kRow / 32], most = -INFINITY, sum = 0;
  for (int k = 0; k < kRow / 32; ++k) most = fmaxf(most, held[k] = in[first + 32 * k]);
  most = warpMax(most);
  for (float& x : held) sum += x = __expf(x - most);
  float scale = 1 / warpSum(sum);
  for (int k = 0; k < kRow / 32; ++k) out[first + 32 * k] = held[k] * scale;
}

template <int kThreads, class Combine>
__device__ float overBlock(float mine, Combine combine) {
  __shared__ float part[kThreads];
  part[threadIdx.x] = mine;
  __syncthreads();
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      part[threadIdx.x] = combine(part[threadIdx.x], part[threadIdx.x + half]);
    __syncthreads();
  }
  return part[0];
}

template <int kThreads>
__global__ void rowPerBlock(const float* in, float* out) {
  in += blockIdx.x * kRow;
  out += blockIdx.x * kRow;
  float most = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < kRow; i += kThreads) most = fmaxf(most, in[i]);
  most = overBlock<kThreads>(most, [](float a, float b) { return fmaxf(a, b); });
  for (int i = threadIdx.x; i < kRow; i += kThreads) sum += out[i] = expf(in[i] - most);
  sum = overBlock<kThreads>(sum, [](float a, float b) { return a + b; });
  for (int i = threadIdx.x; i < kRow; i += kThreads) out[i] /= sum;
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned rows = ladder.size(2048, 32768);
  float* in = ladder.input<float>(rows * kRow, [](unsigned i) { return 8 * noise(i); });
  float* out = ladder.array<float>(rows * kRow);

  ladder.job("softmax", out, rows * kRow);
  ladder.rung("softmax-row-per-thread", rowPerThread, {rows / 64, 64}, in, out);
  ladder.rung("softmax-row-per-1024", rowPerBlock<1024>, {rows, 1024}, in, out);
  ladder.rung("softmax-row-per-128", rowPerBlock<128>, {rows, 128}, in, out);
  ladder.rung("softmax-row-per-warp", rowPerWarp, {rows / 4, 128}, in, out);
  ladder.rung("softmax-online", rowPerWarpOnline, {rows / 4, 128}, in, out);
  ladder.rung("softmax-in-registers", rowInRegisters, {rows / 4, 128}, in, out);
  return ladder.finish();
}
