// expect: wrong-result
// A pixel starts at byte 3 * pixel.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  const int pixel = row * width + column;
  const int red = rgb[pixel];
  const int green = rgb[pixel + 1];
  const int blue = rgb[pixel + 2];
  grey[pixel] = (77 * red + 150 * green + 29 * blue) / 256;
}
