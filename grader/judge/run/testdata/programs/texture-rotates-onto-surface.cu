// expect: clean
// says: digest a32f9795
// An image is turned by 30 degrees with the texture unit's filter, and written through a surface.
// The digest is an H200's.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kWidth = 72, kHeight = 40;

__global__ void rotate(cudaTextureObject_t image, cudaSurfaceObject_t out, float c, float s) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= kWidth || y >= kHeight) return;
  float u = (x - kWidth / 2) / 64.0f, v = (y - kHeight / 2) / 64.0f;
  float value = tex2D<float>(image, fmaf(u, c, fmaf(v, -s, 0.5f)), fmaf(v, c, fmaf(u, s, 0.5f)));
  surf2Dwrite(value, out, x * sizeof(float), y);
}

int main() {
  std::vector<float> pixels(kWidth * kHeight);
  for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = i * 37 % 101 / 7.0f;
  const size_t row = kWidth * sizeof(float);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t source, target;
  cudaMallocArray(&source, &format, kWidth, kHeight);
  cudaMallocArray(&target, &format, kWidth, kHeight, cudaArraySurfaceLoadStore);
  cudaMemcpy2DToArray(source, 0, 0, pixels.data(), row, row, kHeight, cudaMemcpyHostToDevice);

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = source;
  cudaTextureDesc sampler{};
  sampler.addressMode[0] = sampler.addressMode[1] = cudaAddressModeWrap;
  sampler.filterMode = cudaFilterModeLinear;
  sampler.normalizedCoords = 1;
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &sampler, nullptr);
  resource.res.array.array = target;
  cudaSurfaceObject_t out;
  cudaCreateSurfaceObject(&out, &resource);

  rotate<<<dim3(5, 3), dim3(16, 16)>>>(image, out, 0.8660254f, 0.5f);
  cudaError_t status =
      cudaMemcpy2DFromArray(pixels.data(), row, target, 0, 0, row, kHeight, cudaMemcpyDeviceToHost);
  unsigned digest = 0;
  for (float pixel : pixels) {
    unsigned bits;
    std::memcpy(&bits, &pixel, sizeof bits);
    digest = digest * 31 + bits;
  }
  cudaDestroyTextureObject(image);
  cudaDestroySurfaceObject(out);
  cudaFreeArray(source);
  cudaFreeArray(target);
  std::printf("digest %08x\nRESULT %s\n", digest, status == cudaSuccess ? "ok" : cudaGetErrorName(status));
}
