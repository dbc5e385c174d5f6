// Lesson 1: the vector addition kernel. Read it with `grader read lesson1`.

// Sets c[i] = a[i] + b[i] for each i from 0 to n - 1.
// It is launched with at least n threads, and often with more.
__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  // TODO: work out which element belongs to this thread, and add it.
}
