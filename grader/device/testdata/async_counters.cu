// Patterns of cp.async for one warp. async_counters.txt has what Nsight Compute counted for each,
// and record_async_counters.sh records it. A kernel's pattern is the number of its grid's blocks.
#include "async_ptx.cuh"

// In elements of the copy's size. Rows have `width` lanes.
struct Places {
  int from, to;
};

__device__ Places placesOf(int pattern, int bytes) {
  const int lane = threadIdx.x, width = 1 << pattern % 6, row = lane / width, column = lane % width;
  const int line = 128 / bytes, far = row * (32 + 2 * line) + column;
  switch (pattern / 6) {
    case 0: return {lane, row * (width + 1) + column};
    case 1: return {far, lane};
    case 2: return {far, row * (width + 1) + column};
    case 3: return {far, row * (width + 2) + column};
    case 4: return {far, row * width + (column ^ row % width)};
    case 5: return {far, lane ^ lane / line % line};
    case 6: return {far, column * (32 / width) + row};
    case 7: return {far + 1, lane};
    case 8: return {far + row * 32 / bytes, lane + 32 / bytes};
    case 9: return {lane + pattern % 6, lane + 3};
    default: return {row, lane * width};
  }
}

#define COPY(name, cache, bytes)                                                                \
  extern "C" __global__ void name(int* out, const int* in, int n) {                             \
    __shared__ alignas(1024) char tile[16384];                                                  \
    if (blockIdx.x != 0) return;                                                                \
    const Places at = placesOf(gridDim.x - 1, bytes);                                           \
    asm volatile("cp.async." #cache ".shared.global [%0], [%1], " #bytes "; cp.async.wait_all;" \
                 ::"r"(unsigned(__cvta_generic_to_shared(tile + bytes * at.to))),               \
                 "l"(reinterpret_cast<const char*>(in) + bytes * at.from) : "memory");          \
  }

COPY(ca4, ca, 4)
COPY(ca8, ca, 8)
COPY(ca16, ca, 16)
COPY(cg16, cg, 16)

// On an H200, l1tex__m_xbar2l1tex_read_sectors_mem_global_op_tma_ld was 81,
// l1tex__m_l1tex2xbar_write_sectors_mem_global_op_tma_st 41, and memory_l1_wavefronts_shared 0.
extern "C" __global__ void bulk(int* out, const int* in, int n) {
  __shared__ alignas(128) int tile[1024];
  __shared__ Barrier full;
  init(&full, 1), expect(&full, 2064), bulkLoad(tile, in + 4, 2064, &full), wait(&full, 0);
  bulkStore(out + 4, tile, 1040), waitForBulk();
}

#ifdef RECORD
int main() {
  int* in;
  cudaMalloc(&in, 1 << 16);
  cudaMemset(in, 0, 1 << 16);
  for (auto kernel : {ca4, ca8, ca16, cg16}) {
    for (int pattern = 1; pattern <= 66; ++pattern) kernel<<<pattern, 32>>>(nullptr, in, 0);
  }
  return cudaDeviceSynchronize();
}
#endif
