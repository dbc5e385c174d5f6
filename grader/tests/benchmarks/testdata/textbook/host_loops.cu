// The loops with which programs check their kernels. It calls nothing of CUDA, so it also runs as
// nvcc builds it. For each it prints a name, the processor time in seconds, and a sum of results.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <vector>

float* randomFloats(int count) {
  float* values = (float*)malloc(count * sizeof(float));
  for (int i = 0; i < count; i++) values[i] = rand() / (float)RAND_MAX;
  return values;
}

double product(int n) {
  float *a = randomFloats(n * n), *b = randomFloats(n * n);
  float* c = (float*)malloc(n * n * sizeof(float));
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
  double trace = 0;
  for (int i = 0; i < n; i++) trace += c[i * n + i];
  free(a);
  free(b);
  free(c);
  return trace;
}

double stencil(int n) {
  std::vector<float> now(n * n), next(n * n);
  for (int i = 0; i < n * n; i++) now[i] = next[i] = rand() % 100;
  for (int step = 0; step < 500; step++) {
    for (int y = 1; y < n - 1; y++) {
      for (int x = 1; x < n - 1; x++) {
        int i = y * n + x;
        next[i] = 0.2f * (now[i] + now[i - 1] + now[i + 1] + now[i - n] + now[i + n]);
      }
    }
    now.swap(next);
  }
  return now[n * n / 2 + n / 2];
}

struct Point {
  float x, y, z;
};

double forces(int n) {
  Point* p = (Point*)randomFloats(3 * n);
  double total = 0;
  for (int i = 0; i < n; i++) {
    float fx = 0;
    for (int j = 0; j < n; j++) {
      float dx = p[j].x - p[i].x, dy = p[j].y - p[i].y, dz = p[j].z - p[i].z;
      float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      fx += dx * inverse * inverse * inverse;
    }
    total += fabs(fx);
  }
  free(p);
  return total;
}

double histogram(int n) {
  unsigned char* bytes = new unsigned char[n];
  unsigned seed = 1, bins[256] = {};
  for (int i = 0; i < n; i++) bytes[i] = (seed = seed * 1664525 + 1013904223) >> 24;
  for (int i = 0; i < n; i++) bins[bytes[i]]++;
  delete[] bytes;
  return bins[7];
}

void report(const char* name, double loop(int), int size) {
  clock_t start = clock();
  double sum = loop(size);
  printf("%s %f %.3g\n", name, (clock() - start) / (double)CLOCKS_PER_SEC, sum);
}

int main() {
  report("product", product, 700);
  report("stencil", stencil, 700);
  report("forces", forces, 10000);
  report("histogram", histogram, 128 << 20);
}
