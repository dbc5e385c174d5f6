// expect: requirement
// Threads past the right edge do pixels of the next row again.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int pixel = row * width + column;
  if (pixel >= width * height) return;
  const unsigned char* own = rgb + 3 * pixel;
  grey[pixel] = (77 * own[0] + 150 * own[1] + 29 * own[2]) / 256;  // <--
}
