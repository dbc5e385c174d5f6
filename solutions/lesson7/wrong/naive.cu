// expect: requirement
// Right, but one thread converts a whole row.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (blockIdx.x != 0 || threadIdx.x != 0 || row >= height) return;
  for (int pixel = row * width; pixel < (row + 1) * width; ++pixel) {
    grey[pixel] = (77 * rgb[3 * pixel] + 150 * rgb[3 * pixel + 1] + 29 * rgb[3 * pixel + 2]) / 256;
  }
}
