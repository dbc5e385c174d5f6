// 向量加法, сложение векторов, جمع المتجهات
__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;  // 전역 인덱스
  if (i < n) c[i] = a[i] + b[i];
}
