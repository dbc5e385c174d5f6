// One awkward size, patterned inputs, C arrays and a tolerance that a NaN fails.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool verifyVecAdd(void (*add)(const float* a, const float* b, float* c, int n)) {
  const int n = 1000;
  float* a = (float*)malloc(n * sizeof(float));
  float* b = (float*)malloc(n * sizeof(float));
  float* c = (float*)calloc(n, sizeof(float));
  for (int i = 0; i < n; i++) {
    a[i] = i;
    b[i] = 2 * i;
  }
  add(a, b, c, n);
  int wrong = 0;
  for (int i = 0; i < n; i++) {
    double want = (double)a[i] + b[i];
    if (isnan(c[i]) || fabs(c[i] - want) > 1e-5 * fabs(want)) wrong++;
  }
  if (wrong > 0) printf("%d elements are wrong\n", wrong);
  free(a);
  free(b);
  free(c);
  return wrong == 0;
}
