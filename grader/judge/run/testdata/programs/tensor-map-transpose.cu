// expect: clean
// A ragged matrix is transposed through swizzled tiles, which the copy engine fills and clips.
#include <cuda.h>

#include <cstdio>

constexpr int ROWS = 72, COLUMNS = 100, TILE = 32;

__device__ unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }
__device__ int swizzled(int row, int column) { return row * TILE + (column ^ row % 8 * 4); }

__global__ void transpose(const __grid_constant__ CUtensorMap from, const __grid_constant__ CUtensorMap to) {
  __shared__ alignas(1024) int source[TILE * TILE], result[TILE * TILE];
  __shared__ unsigned long long full;
  const int x = blockIdx.x * TILE, y = blockIdx.y * TILE;
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(at(&full)) : "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at(&full)), "n"(4 * TILE * TILE) : "memory");
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                 ::"r"(at(source)), "l"(&from), "r"(x), "r"(y), "r"(at(&full)) : "memory");
  }
  __syncthreads();
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(at(&full)) : "memory");
  for (int i = threadIdx.x; i < TILE * TILE; i += blockDim.x) {
    result[swizzled(i % TILE, i / TILE)] = source[swizzled(i / TILE, i % TILE)];
  }
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x != 0) return;
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
               "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
               ::"l"(&to), "r"(y), "r"(x), "r"(at(result)) : "memory");
}

CUresult describe(CUtensorMap* map, int* matrix, cuuint64_t rows, cuuint64_t columns) {
  const cuuint64_t sizes[] = {columns, rows}, strides[] = {columns * sizeof(int)};
  const cuuint32_t box[] = {TILE, TILE}, steps[] = {1, 1};
  return cuTensorMapEncodeTiled(map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, matrix, sizes, strides, box, steps,
                                CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                                CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

int main() {
  static int host[ROWS * COLUMNS];
  for (int i = 0; i < ROWS * COLUMNS; i++) host[i] = i;
  CUtensorMap from, to;
  bool ok = describe(&from, nullptr, ROWS, COLUMNS) == CUDA_ERROR_NOT_INITIALIZED;
  int *in, *out;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  ok &= describe(&from, out, ROWS, COLUMNS) == CUDA_SUCCESS && describe(&to, out, COLUMNS, ROWS) == CUDA_SUCCESS;
  ok &= cuTensorMapReplaceAddress(&from, in) == CUDA_SUCCESS;
  transpose<<<dim3((COLUMNS + TILE - 1) / TILE, (ROWS + TILE - 1) / TILE), 128>>>(from, to);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int i = 0; i < ROWS * COLUMNS; i++) ok &= host[i] == i % ROWS * COLUMNS + i / ROWS;
  printf("RESULT %s\n", ok ? "ok" : "wrong");
  cudaFree(in), cudaFree(out);
}
