// An image is rotated with the texture unit's filter onto a surface, and then blurred with a 5 by 5
// box through a second texture. The CPU repeats the blur to compare with.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef N
#define N 1024
#endif

__global__ void rotate(cudaTextureObject_t image, cudaSurfaceObject_t turned, float angle) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= N || y >= N) return;
  float u = (x + 0.5f) / N - 0.5f, v = (y + 0.5f) / N - 0.5f;
  float c = __cosf(angle), s = __sinf(angle);
  surf2Dwrite(tex2D<float>(image, u * c - v * s + 0.5f, v * c + u * s + 0.5f), turned, x * 4, y);
}

__global__ void blur(cudaTextureObject_t image, float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= N || y >= N) return;
  float sum = 0;
  for (int j = -2; j <= 2; j++) {
    for (int i = -2; i <= 2; i++) sum += tex2D<float>(image, x + i + 0.5f, y + j + 0.5f);
  }
  out[y * N + x] = sum / 25;
}

int inside(int i) { return i < 0 ? 0 : i >= N ? N - 1 : i; }

int main() {
  const size_t row = N * sizeof(float);
  float* pixels = (float*)malloc(N * row);
  float* result = (float*)malloc(N * row);
  for (int i = 0; i < N * N; i++) pixels[i] = (float)rand() / RAND_MAX;

  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t first, second;
  cudaMallocArray(&first, &format, N, N);
  cudaMallocArray(&second, &format, N, N, cudaArraySurfaceLoadStore);
  cudaMemcpy2DToArray(first, 0, 0, pixels, row, row, N, cudaMemcpyHostToDevice);
  float* d_out;
  cudaMalloc((void**)&d_out, N * row);

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = first;
  cudaTextureDesc smooth = {}, sharp = {};
  smooth.filterMode = cudaFilterModeLinear;
  smooth.normalizedCoords = 1;
  sharp.addressMode[0] = sharp.addressMode[1] = cudaAddressModeClamp;
  cudaTextureObject_t source, middle;
  cudaSurfaceObject_t turned;
  cudaCreateTextureObject(&source, &resource, &smooth, NULL);
  resource.res.array.array = second;
  cudaCreateTextureObject(&middle, &resource, &sharp, NULL);
  cudaCreateSurfaceObject(&turned, &resource);

  dim3 block(16, 16), grid((N + 15) / 16, (N + 15) / 16);
  rotate<<<grid, block>>>(source, turned, 0.5f);
  blur<<<grid, block>>>(middle, d_out);
  cudaMemcpy2DFromArray(pixels, row, second, 0, 0, row, N, cudaMemcpyDeviceToHost);
  cudaMemcpy(result, d_out, N * row, cudaMemcpyDeviceToHost);

  float maxError = 0;
  for (int y = 0; y < N; y++) {
    for (int x = 0; x < N; x++) {
      float sum = 0;
      for (int j = -2; j <= 2; j++) {
        for (int i = -2; i <= 2; i++) sum += pixels[inside(y + j) * N + inside(x + i)];
      }
      maxError = fmaxf(maxError, fabsf(result[y * N + x] - sum / 25));
    }
  }
  printf(maxError < 1e-5f ? "PASSED\n" : "FAILED\n");

  cudaDestroyTextureObject(source);
  cudaDestroyTextureObject(middle);
  cudaDestroySurfaceObject(turned);
  cudaFreeArray(first);
  cudaFreeArray(second);
  cudaFree(d_out);
  free(pixels);
  free(result);
  return maxError >= 1e-5f;
}
