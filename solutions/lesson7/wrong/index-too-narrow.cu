// expect: wrong-result
// The index wraps round after 65,535 pixels.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  const unsigned short pixel = row * width + column;
  const unsigned char* own = rgb + 3 * pixel;
  grey[pixel] = (77 * own[0] + 150 * own[1] + 29 * own[2]) / 256;  // <--
}
