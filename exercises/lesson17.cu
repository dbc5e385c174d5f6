// Lesson 17: the roofline. Read it with `grader read lesson17`.

// One step: multiplies each x[i] by w[i], adds 1, and halves the result.
// x and w come from cudaMalloc. It may be launched with any number of blocks and threads.
__global__ void update(float* x, const float* w, int n) {
  // TODO: do the whole chain in one pass, four floats at a time.
}

// Applies `steps` steps to x. Here x and w are host pointers.
void runSteps(float* x, const float* w, int n, int steps) {
  // TODO: keep the data on the device between the steps.
}
