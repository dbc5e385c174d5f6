// The pull on each body from all the others. A body is its position and its mass.
#include "ladder.h"

enum Root { kDivide, kRsqrt, kInDouble };

template <Root kRoot>
__device__ void addPull(float4 me, float4 other, float3& pull) {
  float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
  float square = dx * dx + dy * dy + dz * dz + 0.01f, inverse;
  if (kRoot == kDivide) inverse = 1 / sqrtf(square);
  if (kRoot == kRsqrt) inverse = rsqrtf(square);
  if (kRoot == kInDouble) inverse = 1.0 / sqrt(double(square));
  float strength = other.w * inverse * inverse * inverse;
  pull = {pull.x + dx * strength, pull.y + dy * strength, pull.z + dz * strength};
}

template <Root kRoot>
__global__ void fromGlobal(const float4* bodies, float3* pulls, int n) {
  float4 me = bodies[threadIndex()];
  float3 pull{};
  for (int j = 0; j < n; ++j) addPull<kRoot>(me, bodies[j], pull);
  pulls[threadIndex()] = pull;
}

// The rows of the grid share out the other bodies.
__global__ void fromTiles(const float4* bodies, float3* pulls, int n) {
  __shared__ float4 tile[128];
  float4 me = bodies[threadIndex()];
  float3 pull{};
  for (int first = blockIdx.y * 128; first < n; first += gridDim.y * 128) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 128; ++j) addPull<kRsqrt>(me, tile[j], pull);
    __syncthreads();
  }
  atomicAdd(&pulls[threadIndex()].x, pull.x);
  atomicAdd(&pulls[threadIndex()].y, pull.y);
  atomicAdd(&pulls[threadIndex()].z, pull.z);
}

__global__ void bodyPerWarp(const float4* bodies, float3* pulls, int n) {
  int body = threadIndex() / 32, lane = threadIdx.x % 32;
  float4 me = bodies[body];
  float3 pull{};
  for (int j = lane; j < n; j += 32) addPull<kRsqrt>(me, bodies[j], pull);
  pull = {warpSum(pull.x), warpSum(pull.y), warpSum(pull.z)};
  if (lane == 0) pulls[body] = pull;
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(3072, 32768);
  float4* bodies = ladder.input<float4>(n, [n](unsigned i) {
    return float4{noise(3 * i), noise(3 * i + 1), noise(3 * i + 2), 1.0f / n};
  });
  float3* pulls = ladder.array<float3>(n);

  ladder.job("nbody", (float*)pulls, 3 * n);
  ladder.rung("nbody-double-root", fromGlobal<kInDouble>, {n / 128, 128}, bodies, pulls, n);
  ladder.rung("nbody-divide", fromGlobal<kDivide>, {n / 128, 128}, bodies, pulls, n);
  ladder.rung("nbody-rsqrt", fromGlobal<kRsqrt>, {n / 128, 128}, bodies, pulls, n);
  ladder.rung("nbody-blocks-of-1024", fromGlobal<kRsqrt>, {n / 1024, 1024}, bodies, pulls, n);
  ladder.rung("nbody-tiles", fromTiles, {n / 128, 128}, bodies, pulls, n);
  ladder.rung("nbody-tiles-split-8-ways", fromTiles, {{n / 128, 8}, 128}, bodies, pulls, n);
  ladder.rung("nbody-body-per-warp", bodyPerWarp, {n / 8, 256}, bodies, pulls, n);
  return ladder.finish();
}
