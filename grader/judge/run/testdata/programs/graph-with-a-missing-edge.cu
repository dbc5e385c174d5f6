// expect: missing-sync
// says: no path of edges
#include <cstdio>

__global__ void produce(int *values, int rounds) {
    int value = threadIdx.x;
    for (int i = 0; i < rounds; i++) value = value * 3 % 1009;
    values[threadIdx.x] = value + 1;
}

__global__ void consume(const int *values, int *copies) {
    copies[threadIdx.x] = values[threadIdx.x];  // <--
}

int main() {
    int *values, *copies, rounds = 5000;
    cudaMallocManaged(&values, 32 * sizeof(int));
    cudaMallocManaged(&copies, 32 * sizeof(int));
    cudaMemset(values, 0, 32 * sizeof(int));
    void *first[] = {&values, &rounds}, *second[] = {&values, &copies};
    cudaKernelNodeParams producing = {(void *)produce, 1, 32, 0, first, nullptr};
    cudaKernelNodeParams consuming = {(void *)consume, 1, 32, 0, second, nullptr};
    cudaGraph_t graph;
    cudaGraphNode_t producer, consumer;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&producer, graph, nullptr, 0, &producing);
    cudaGraphAddKernelNode(&consumer, graph, &producer, 0, &consuming);
    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph);
    cudaGraphLaunch(exec, 0);
    cudaDeviceSynchronize();
    printf("RESULT %s\n", copies[5] == values[5] ? "ok" : "wrong");
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
    cudaFree(values);
    cudaFree(copies);
}
