// Histograms of bytes, spread evenly or mostly alike, and one with too many bins for shared memory.
#include "ladder.h"

using Byte = unsigned char;
constexpr int kBins = 256;  // Also the size of a block.

template <class T>
__global__ void globalAtomics(const T* in, int* bins) {
  atomicAdd(&bins[in[threadIndex()]], 1);
}

__global__ void sharedBins(const Byte* in, int* bins, int n) {
  __shared__ int mine[kBins];
  mine[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadIndex(); i < n; i += threadCount()) atomicAdd(&mine[in[i]], 1);
  __syncthreads();
  if (mine[threadIdx.x] > 0) atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

__global__ void sharedBinsOfWords(const unsigned* in, int* bins, int words) {
  __shared__ int mine[kBins];
  mine[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadIndex(); i < words; i += threadCount()) {
    unsigned word = in[i];
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&mine[word >> shift & 255], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

// Adds a run of equal bytes at once.
__global__ void globalRuns(const Byte* in, int* bins, int n) {
  int bin = 0, run = 0;
  for (int i = threadIndex(); i < n; i += threadCount()) {
    if (in[i] != bin && run > 0) {
      atomicAdd(&bins[bin], run);
      run = 0;
    }
    bin = in[i];
    ++run;
  }
  atomicAdd(&bins[bin], run);
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 22, 1 << 25);
  Byte* even = ladder.input<Byte>(n, scramble);
  Byte* skewed =
      ladder.input<Byte>(n, [](unsigned i) { return scramble(~i) % 10 ? 7 : scramble(i); });
  unsigned short* wide = ladder.input<unsigned short>(n, scramble);
  int* bins = ladder.array<int>(65536);
  Shape each{n / kBins, kBins};

  ladder.job("histogram", bins, kBins);
  ladder.rung("histogram-global", globalAtomics<Byte>, each, even, bins);
  ladder.rung("histogram-shared-each", sharedBins, each, even, bins, n);
  ladder.rung("histogram-shared-on-32-blocks", sharedBins, {32, kBins}, even, bins, n);
  ladder.rung("histogram-shared-on-1056-blocks", sharedBins, {1056, kBins}, even, bins, n);
  ladder.rung("histogram-words", sharedBinsOfWords, {528, kBins}, (unsigned*)even, bins, n / 4);

  ladder.job("skewed-histogram", bins, kBins);
  ladder.rung("skewed-global", globalAtomics<Byte>, each, skewed, bins);
  ladder.rung("skewed-global-runs", globalRuns, {528, kBins}, skewed, bins, n);
  ladder.rung("skewed-shared-each", sharedBins, each, skewed, bins, n);
  ladder.rung("skewed-shared-on-528-blocks", sharedBins, {528, kBins}, skewed, bins, n);

  ladder.job("wide-histogram", bins, 65536);
  ladder.rung("wide-histogram-global", globalAtomics<unsigned short>, each, wide, bins);
  return ladder.finish();
}
