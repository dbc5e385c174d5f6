// expect: wrong-result
// The rows use the size of the block in x.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.x + threadIdx.y;
  if (column >= width || row >= height) return;

  const int pixel = row * width + column;
  const int red = rgb[3 * pixel];
  const int green = rgb[3 * pixel + 1];
  const int blue = rgb[3 * pixel + 2];
  grey[pixel] = (77 * red + 150 * green + 29 * blue) / 256;
}
