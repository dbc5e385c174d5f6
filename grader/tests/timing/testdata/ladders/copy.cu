// One copy, by blocks and grids of many sizes and by accesses of several widths.
#include "ladder.h"

template <class T>
__global__ void copyOne(const T* in, T* out) {
  out[threadIndex()] = in[threadIndex()];
}

__global__ void copyLoop(const float* in, float* out, int n) {
  for (int i = threadIndex(); i < n; i += threadCount()) out[i] = in[i];
}

// Has `kLoads` loads in flight before the first store.
template <int kLoads>
__global__ void copyBatched(const float* in, float* out, int n) {
  int step = threadCount();
  for (int i = threadIndex(); i < n; i += kLoads * step) {
    float held[kLoads];
    for (int k = 0; k < kLoads; ++k) held[k] = in[i + k * step];
    for (int k = 0; k < kLoads; ++k) out[i + k * step] = held[k];
  }
}

template <int kChunk>
__global__ void copyChunk(const float* in, float* out) {
  int first = threadIndex() * kChunk;
  for (int k = 0; k < kChunk; ++k) out[first + k] = in[first + k];
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 22, 1 << 26);
  float* in = ladder.input<float>(n, noise);
  float* out = ladder.array<float>(n);

  ladder.job("copy", out, n);
  ladder.rung("copy-blocks-of-32", copyOne<float>, {n / 32, 32}, in, out);
  ladder.rung("copy-blocks-of-64", copyOne<float>, {n / 64, 64}, in, out);
  ladder.rung("copy-blocks-of-128", copyOne<float>, {n / 128, 128}, in, out);
  ladder.rung("copy-blocks-of-256", copyOne<float>, {n / 256, 256}, in, out);
  ladder.rung("copy-blocks-of-1024", copyOne<float>, {n / 1024, 1024}, in, out);
  ladder.rung("copy-shorts", copyOne<short>, {n / 128, 256}, (short*)in, (short*)out);
  ladder.rung("copy-float4", copyOne<float4>, {n / 1024, 256}, (float4*)in, (float4*)out);
  ladder.rung("copy-on-1-block", copyLoop, {1, 1024}, in, out, n);
  ladder.rung("copy-on-16-blocks", copyLoop, {16, 256}, in, out, n);
  ladder.rung("copy-on-128-blocks", copyLoop, {128, 256}, in, out, n);
  ladder.rung("copy-on-1056-blocks", copyLoop, {1056, 256}, in, out, n);
  ladder.rung("copy-4-loads-on-16-blocks", copyBatched<4>, {16, 256}, in, out, n);
  ladder.rung("copy-8-loads-on-128-blocks", copyBatched<8>, {128, 256}, in, out, n);
  ladder.rung("copy-chunks-of-4", copyChunk<4>, {n / 4 / 256, 256}, in, out);
  ladder.rung("copy-chunks-of-32", copyChunk<32>, {n / 32 / 256, 256}, in, out);
  return ladder.finish();
}
