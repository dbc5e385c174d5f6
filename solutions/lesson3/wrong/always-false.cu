// expect: wrong-result
// It rejects everything.
bool verifyVecAdd(void (*add)(const float* a, const float* b, float* c, int n)) {
  return false;
}
