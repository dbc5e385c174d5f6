// For clangd only: what nvcc declares without being asked. The runtime API comes from the toolkit's
// own headers, with their documentation. See .clangd.
#pragma once
#pragma clang system_header

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))

// The containers' internals must be met before <math.h> takes them into the region below.
#include <array>

// printf, assert and the maths library work in a kernel too.
#pragma clang force_cuda_host_device begin
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#pragma clang force_cuda_host_device end

#if __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#else
struct uint3 {
  unsigned x, y, z;
};
struct dim3 {
  unsigned x, y, z;
  __host__ __device__ dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1);
};
typedef struct CUstream_st* cudaStream_t;
#endif

#undef __launch_bounds__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// What <<<...>>> means to clang; which of the two depends on its version.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                                cudaStream_t = 0);

/// This thread's place in its block.
extern const __device__ uint3 threadIdx;
/// This block's place in the grid.
extern const __device__ uint3 blockIdx;
/// The size of a block, in threads.
extern const __device__ dim3 blockDim;
/// The size of the grid, in blocks.
extern const __device__ dim3 gridDim;
/// The number of threads in a warp: 32.
extern const __device__ int warpSize;

/// Waits for every thread of the block.
__device__ void __syncthreads();
/// Waits for the lanes of the warp that are in the mask.
__device__ void __syncwarp(unsigned mask = 0xffffffff);
__device__ void __threadfence();
__device__ void __threadfence_block();

// clang-format off
template <class T> __device__ T __ldg(const T* address);
template <class T, class V> __device__ T atomicAdd(T* address, V value);
template <class T, class V> __device__ T atomicSub(T* address, V value);
template <class T, class V> __device__ T atomicMin(T* address, V value);
template <class T, class V> __device__ T atomicMax(T* address, V value);
template <class T, class V> __device__ T atomicAnd(T* address, V value);
template <class T, class V> __device__ T atomicOr(T* address, V value);
template <class T, class V> __device__ T atomicXor(T* address, V value);
template <class T, class V> __device__ T atomicInc(T* address, V limit);
template <class T, class V> __device__ T atomicExch(T* address, V value);
template <class T, class C, class V> __device__ T atomicCAS(T* address, C compare, V value);
template <class T> __device__ T __shfl_sync(unsigned mask, T value, int lane, int width = 32);
template <class T> __device__ T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32);
template <class T> __device__ T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32);
template <class T> __device__ T __shfl_xor_sync(unsigned mask, T value, int laneMask, int width = 32);
template <class A, class B> __host__ __device__ auto min(A a, B b) -> decltype(a + b);
template <class A, class B> __host__ __device__ auto max(A a, B b) -> decltype(a + b);
// clang-format on

__device__ unsigned __activemask();
__device__ unsigned __ballot_sync(unsigned mask, int predicate);
__device__ int __any_sync(unsigned mask, int predicate);
__device__ int __all_sync(unsigned mask, int predicate);
__device__ int __popc(unsigned bits);
__device__ int __ffs(int bits);
__device__ int __clz(int bits);
__device__ float rsqrtf(float x);
__device__ float __fdividef(float x, float y);
