// Lesson 7: two dimensions. Read it with `grader read lesson7`.

// rgb holds height rows of width pixels, with three bytes for each: red, green, blue.
// Sets each pixel's byte of grey to (77 * red + 150 * green + 29 * blue) / 256.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  // TODO: convert this thread's pixel.
}
