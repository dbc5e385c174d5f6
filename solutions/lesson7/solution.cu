// Lesson 7: two dimensions. Read it with `grader read lesson7`.

// rgb holds height rows of width pixels, with three bytes for each: red, green, blue.
// Sets each pixel's byte of grey to (77 * red + 150 * green + 29 * blue) / 256.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  // STUB: // TODO: convert this thread's pixel.
  // BEGIN SOLUTION
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  const int pixel = row * width + column;
  const int red = rgb[3 * pixel];
  const int green = rgb[3 * pixel + 1];
  const int blue = rgb[3 * pixel + 2];
  grey[pixel] = (77 * red + 150 * green + 29 * blue) / 256;
  // END SOLUTION
}
