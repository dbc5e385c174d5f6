// The inclusive prefix sums of each segment of 1024 integers.
#include "ladder.h"

constexpr int kSegment = 1024;

__global__ void segmentPerThread(const int* in, int* out) {
  int first = threadIndex() * kSegment, total = 0;
  for (int i = first; i < first + kSegment; ++i) out[i] = total += in[i];
}

__global__ void koggeStone(const int* in, int* out) {
  __shared__ int sums[kSegment];
  int t = threadIdx.x;
  sums[t] = in[threadIndex()];
  for (int step = 1; step < kSegment; step *= 2) {
    __syncthreads();
    int before = t >= step ? sums[t - step] : 0;
    __syncthreads();
    sums[t] += before;
  }
  out[threadIndex()] = sums[t];
}

__global__ void koggeStoneTwoBuffers(const int* in, int* out) {
  __shared__ int sums[2][kSegment];
  int t = threadIdx.x, now = 0;
  sums[0][t] = in[threadIndex()];
  for (int step = 1; step < kSegment; step *= 2, now ^= 1) {
    __syncthreads();
    sums[now ^ 1][t] = sums[now][t] + (t >= step ? sums[now][t - step] : 0);
  }
  out[threadIndex()] = sums[now][t];
}

template <bool kPadded>
__global__ void brentKung(const int* in, int* out) {
  __shared__ int sums[kSegment + kSegment / 32];
  auto at = [&](int i) -> int& { return sums[kPadded ? i + i / 32 : i]; };
  int t = threadIdx.x, first = blockIdx.x * kSegment;
  at(t) = in[first + t];
  at(t + kSegment / 2) = in[first + t + kSegment / 2];
  for (int step = 1; step < kSegment; step *= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * step - 1;
    if (i < kSegment) at(i) += at(i - step);
  }
  for (int step = kSegment / 4; step > 0; step /= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * step - 1;
    if (i + step < kSegment) at(i + step) += at(i);
  }
  __syncthreads();
  out[first + t] = at(t);
  out[first + t + kSegment / 2] = at(t + kSegment / 2);
}

__device__ int warpScan(int x) {
  for (int step = 1; step < 32; step *= 2) {
    int before = __shfl_up_sync(kAllLanes, x, step);
    if (threadIdx.x % 32 >= step) x += before;
  }
  return x;
}

__device__ int blockScan(int x) {
  __shared__ int ofWarp[32];
  int t = threadIdx.x, warp = t / 32;
  x = warpScan(x);
  if (t % 32 == 31) ofWarp[warp] = x;
  __syncthreads();
  if (warp == 0) ofWarp[t] = warpScan(t < blockDim.x / 32 ? ofWarp[t] : 0);
  __syncthreads();
  return warp == 0 ? x : x + ofWarp[warp - 1];
}

__global__ void shuffles(const int* in, int* out) {
  out[threadIndex()] = blockScan(in[threadIndex()]);
}

__global__ void shufflesOfFour(const int4* in, int4* out) {
  int4 v = in[threadIndex()];
  int last = blockScan(v.x + v.y + v.z + v.w);
  out[threadIndex()] = {last - v.w - v.z - v.y, last - v.w - v.z, last - v.w, last};
}

__global__ void segmentPerWarp(const int* in, int* out) {
  int first = threadIndex() / 32 * kSegment + threadIdx.x % 32, carried = 0;
  for (int k = 0; k < kSegment; k += 32) {
    int sum = carried + warpScan(in[first + k]);
    out[first + k] = sum;
    carried = __shfl_sync(kAllLanes, sum, 31);
  }
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 21, 1 << 25), segments = n / kSegment;
  int* in = ladder.input<int>(n, [](unsigned i) { return scramble(i) % 100; });
  int* out = ladder.array<int>(n);

  ladder.job("scan", out, n);
  ladder.rung("scan-segment-per-thread", segmentPerThread, {segments / 64, 64}, in, out);
  ladder.rung("scan-kogge-stone", koggeStone, {segments, kSegment}, in, out);
  ladder.rung("scan-two-buffers", koggeStoneTwoBuffers, {segments, kSegment}, in, out);
  ladder.rung("scan-brent-kung", brentKung<false>, {segments, kSegment / 2}, in, out);
  ladder.rung("scan-brent-kung-padded", brentKung<true>, {segments, kSegment / 2}, in, out);
  ladder.rung("scan-shuffles", shuffles, {segments, kSegment}, in, out);
  ladder.rung("scan-shuffles-int4", shufflesOfFour, {segments, kSegment / 4}, (int4*)in,
              (int4*)out);
  ladder.rung("scan-segment-per-warp", segmentPerWarp, {segments / 4, 128}, in, out);
  return ladder.finish();
}
