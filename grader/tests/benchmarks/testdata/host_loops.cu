// Host code as textbooks write it, on each kind of memory. It prints the processor time of each
// loop, in milliseconds, for host_benchmark.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <vector>

struct Body {
  float x, y, z, vx, vy, vz;
};

template <class In, class Out>
void multiply(const In& a, const In& b, Out& c, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}

void spread(const float* in, float* out, int n) {
  for (int y = 1; y < n - 1; ++y) {
    for (int x = 1; x < n - 1; ++x) {
      const int i = y * n + x;
      out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
  }
}

void pull(Body* p, int n) {
  for (int i = 0; i < n; ++i) {
    float fx = 0, fy = 0, fz = 0;
    for (int j = 0; j < n; ++j) {
      const float dx = p[j].x - p[i].x, dy = p[j].y - p[i].y, dz = p[j].z - p[i].z;
      const float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      const float cube = inverse * inverse * inverse;
      fx += dx * cube, fy += dy * cube, fz += dz * cube;
    }
    p[i].vx += fx, p[i].vy += fy, p[i].vz += fz;
  }
}

void fill(float* values, int count) {
  for (int i = 0; i < count; ++i) values[i] = rand() / (float)RAND_MAX;
}

template <class Loop>
[[gnu::noinline]] void timed(const char* name, Loop loop) {
  const clock_t start = clock();
  loop();
  printf("%s %.1f\n", name, (clock() - start) * 1e3 / CLOCKS_PER_SEC);
}

// Without nvcc there is no device, and the memory is plain.
float* shared(int count, bool pinned) {
  float* values = nullptr;
#ifdef __CUDACC__
  pinned ? cudaMallocHost(&values, count * 4) : cudaMallocManaged(&values, count * 4);
#else
  values = new float[count];
#endif
  return values;
}

static float staticA[400 * 400], staticB[400 * 400];

int main(int argc, char**) {
  const int n = 399 + argc, many = 1 << 23;
  float *a = (float*)malloc(n * n * 4), *b = new float[n * n], *c = new float[n * n];
  float *managed = shared(many, false), *pinned = shared(many, true);
  fill(a, n * n), fill(b, n * n), fill(staticA, n * n);
  std::vector<float> va(a, a + n * n), vb(b, b + n * n), vc(n * n);
  std::vector<Body> bodies(4000);
  unsigned char* bytes = (unsigned char*)malloc(2 * many);
  unsigned bins[256] = {};
  int far = 0;

  timed("product", [&] { multiply(a, b, c, n); });
  timed("product-of-vectors", [&] { multiply(va, vb, vc, n); });
  timed("stencil-on-static", [&] {
    for (int t = 0; t < 100; ++t) spread(staticA, staticB, n), spread(staticB, staticA, n);
  });
  timed("forces", [&] { pull(bodies.data(), bodies.size()); });
  timed("rand-into-managed", [&] { fill(managed, many); });
  timed("random-into-pinned", [&] {
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> uniform(0, 1);
    for (int i = 0; i < many; ++i) pinned[i] = uniform(engine);
  });
  timed("rand-and-histogram", [&] {
    for (int i = 0; i < 2 * many; ++i) bytes[i] = rand();
    for (int i = 0; i < 2 * many; ++i) ++bins[bytes[i]];
  });
  timed("comparison", [&] {
    for (int i = 0; i < many; ++i) far += fabsf(managed[i] - pinned[i]) > 0.5f;
  });
  fprintf(stderr, "%g %g %g %g %u %d\n", c[n], vc[n], staticA[n + 1], bodies[1].vx, bins[1], far);
#ifdef __CUDACC__
  cudaFree(managed);
  cudaFreeHost(pinned);
#endif
}
