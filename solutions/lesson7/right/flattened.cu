// Numbers all the threads in one line, and computes in floats.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  const size_t block = blockIdx.y * gridDim.x + blockIdx.x;
  const size_t i = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i < size_t(width) * height) {
    const unsigned char* p = rgb + 3 * i;
    grey[i] = static_cast<unsigned char>((77.0f * p[0] + 150.0f * p[1] + 29.0f * p[2]) / 256.0f);
  }
}
