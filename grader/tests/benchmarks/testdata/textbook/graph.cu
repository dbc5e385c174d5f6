// A time step of twenty short kernels, captured once and replayed.
#include <cstdio>
#include <vector>

#ifndef STEPS
#define STEPS 500
#endif

constexpr int n = 1024, kernels = 20;

__global__ void smooth(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0.5f * in[i] + 0.5f * in[(i + 1) % n] + 1;
}

int main() {
  float *a, *b;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int k = 0; k < kernels; k += 2) {
    smooth<<<n / 256, 256, 0, stream>>>(a, b);
    smooth<<<n / 256, 256, 0, stream>>>(b, a);
  }
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t step;
  cudaGraphInstantiate(&step, graph);
  for (int i = 0; i < STEPS; i++) {
    cudaGraphLaunch(step, stream);
    cudaStreamSynchronize(stream);
  }
  std::vector<float> result(n);
  cudaMemcpy(result.data(), a, n * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", result[5]);
  cudaGraphExecDestroy(step);
  cudaGraphDestroy(graph);
  cudaFree(a);
  cudaFree(b);
  return result[5] != STEPS * kernels;
}
