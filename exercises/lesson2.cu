// Lesson 2: the host side. Read it with `grader read lesson2`.

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

// Sets c[i] = a[i] + b[i] for each i from 0 to n - 1, using the GPU.
// a, b and c are host pointers. n may be 0.
void addOnGpu(const float* a, const float* b, float* c, int n) {
  // TODO: allocate, copy in, launch vecAdd, copy out, free.
}
