// Grid-stride loops in both directions, and a pixel as a struct.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  const uchar3* pixels = reinterpret_cast<const uchar3*>(rgb);
  for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += gridDim.y * blockDim.y) {
    for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < width; x += gridDim.x * blockDim.x) {
      const uchar3 p = pixels[y * width + x];
      grey[y * width + x] = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
    }
  }
}
