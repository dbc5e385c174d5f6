// expect: misaligned-access
// says: x counts bytes
// says: RESULT cudaErrorMisalignedAddress
// An H200 ends the launch with the same error.
#include <cstdio>

__global__ void shade(cudaSurfaceObject_t out) {
  int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(0.5f * x + y, out, x, y);  // <--
}

int main() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  cudaMallocArray(&resource.res.array.array, &format, 16, 16, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t out;
  cudaCreateSurfaceObject(&out, &resource);
  shade<<<1, dim3(16, 16)>>>(out);
  std::printf("RESULT %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDestroySurfaceObject(out);
  cudaFreeArray(resource.res.array.array);
}
