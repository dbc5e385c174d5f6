// Bodies that all pull on one another, in managed memory, moved by the host between launches.
// -DTILED keeps positions as float4 and passes them through shared memory.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef N
#define N 4096
#endif
#ifndef STEPS
#define STEPS 5
#endif
#define BLOCK 256
#define SOFTENING 1e-2f

typedef struct {
  float x, y, z, vx, vy, vz;
} Body;

#ifdef TILED
__device__ float3 interact(float4 mine, float4 other, float3 force) {
  float3 r = {other.x - mine.x, other.y - mine.y, other.z - mine.z};
  float distSqr = r.x * r.x + r.y * r.y + r.z * r.z + SOFTENING;
  float s = other.w / sqrtf(distSqr * distSqr * distSqr);
  force.x += r.x * s;
  force.y += r.y * s;
  force.z += r.z * s;
  return force;
}

__global__ void bodyForce(Body* p, float dt, int n) {
  __shared__ float4 tile[BLOCK];
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  float4 mine = i < n ? make_float4(p[i].x, p[i].y, p[i].z, 1) : make_float4(0, 0, 0, 0);
  float3 force = {0.0f, 0.0f, 0.0f};
  for (int first = 0; first < n; first += BLOCK) {
    int j = first + threadIdx.x;
    tile[threadIdx.x] = j < n ? make_float4(p[j].x, p[j].y, p[j].z, 1) : make_float4(0, 0, 0, 0);
    __syncthreads();
    for (int k = 0; k < BLOCK; k++) force = interact(mine, tile[k], force);
    __syncthreads();
  }
  if (i < n) {
    p[i].vx += dt * force.x;
    p[i].vy += dt * force.y;
    p[i].vz += dt * force.z;
  }
}
#else
__global__ void bodyForce(Body* p, float dt, int n) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i < n) {
    float fx = 0.0f, fy = 0.0f, fz = 0.0f;
    for (int j = 0; j < n; j++) {
      float dx = p[j].x - p[i].x;
      float dy = p[j].y - p[i].y;
      float dz = p[j].z - p[i].z;
      float distSqr = dx * dx + dy * dy + dz * dz + SOFTENING;
      float invDist = rsqrtf(distSqr);
      float invDist3 = invDist * invDist * invDist;
      fx += dx * invDist3;
      fy += dy * invDist3;
      fz += dz * invDist3;
    }
    p[i].vx += dt * fx;
    p[i].vy += dt * fy;
    p[i].vz += dt * fz;
  }
}
#endif

float uniform() { return 2.0f * (rand() / (float)RAND_MAX) - 1.0f; }

int main() {
  const float dt = 1e-3f;
  Body* p;
  cudaMallocManaged(&p, N * sizeof(Body));
  for (int i = 0; i < N; i++) p[i] = {uniform(), uniform(), uniform(), 0, 0, 0};

  for (int step = 0; step < STEPS; step++) {
    bodyForce<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(p, dt, N);
    cudaDeviceSynchronize();
    for (int i = 0; i < N; i++) {
      p[i].x += p[i].vx * dt;
      p[i].y += p[i].vy * dt;
      p[i].z += p[i].vz * dt;
    }
  }

  // The forces come in opposite pairs, so the momentum stays zero while the bodies speed up.
  double momentum = 0, speed = 0;
  for (int i = 0; i < N; i++) {
    momentum += p[i].vx;
    speed += fabs(p[i].vx);
  }
  bool ok = speed > 0 && fabs(momentum) < 1e-4 * speed;
  printf(ok ? "PASSED\n" : "FAILED\n");
  cudaFree(p);
  return !ok;
}
