// Prints what CUDA answers about clusters, and where shared variables lie beside a tensor copy.
// ./cluster-probe  lists the scenarios,  ./cluster-probe NAME  runs one.
#include <cstdio>
#include <map>
#include <string>

#define SHOW(...) std::printf("  %-88s %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define VALUE(value) std::printf("  %-88s %lld\n", #value, (long long)(value))

__global__ void plain() {}
__global__ void __cluster_dims__(2, 1, 1) inPairs() {}
__global__ void __launch_bounds__(128, 1, 4) atMostFour() {}

static cudaLaunchConfig_t configure(dim3 grid, dim3 cluster, int threads = 1, size_t shared = 0) {
  static cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  return {grid, dim3(threads), shared, nullptr, &attribute, 1};
}

static cudaError_t launch(void (*kernel)(), dim3 grid, dim3 cluster) {
  const cudaLaunchConfig_t configuration = configure(grid, cluster);
  return cudaLaunchKernelEx(&configuration, kernel);
}

static void sizes() {
  SHOW(launch(plain, 7, 7));
  SHOW(launch(plain, 7, 2));
  SHOW(launch(plain, 8, 0));
  SHOW(launch(plain, 8, {0, 0, 0}));
  SHOW(launch(plain, 8, {2, 2, 1}));
  SHOW(launch(plain, {2, 2, 2}, {2, 2, 2}));
  SHOW(launch(plain, 9, 9));
  SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  SHOW(launch(plain, 16, 16));
  SHOW(launch(plain, 17, 17));
  SHOW(launch(inPairs, 4, 2));
  SHOW(launch(inPairs, 4, 4));
  SHOW(launch(inPairs, 4, 1));
  SHOW(launch(inPairs, 3, {0, 0, 0}));
  SHOW(launch(atMostFour, 8, 4));
  SHOW(launch(atMostFour, 8, 8));
  SHOW(cudaDeviceSynchronize());
}

static void attributes() {
  cudaFuncAttributes a;
  SHOW(cudaFuncGetAttributes(&a, inPairs));
  VALUE(a.clusterDimMustBeSet);
  VALUE(a.requiredClusterWidth);
  VALUE(a.requiredClusterHeight);
  VALUE(a.nonPortableClusterSizeAllowed);
  SHOW(cudaFuncSetAttribute(inPairs, cudaFuncAttributeRequiredClusterWidth, 4));
  cudaGetLastError();
  SHOW(cudaFuncGetAttributes(&a, plain));
  VALUE(a.clusterDimMustBeSet);
  VALUE(a.requiredClusterWidth);
  SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeRequiredClusterWidth, 4));
  SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeRequiredClusterHeight, 1));
  SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeRequiredClusterDepth, 1));
  SHOW((plain<<<8, 1>>>(), cudaGetLastError()));
  SHOW((plain<<<6, 1>>>(), cudaGetLastError()));
}

static void occupancy() {
  int count = -1;
  cudaLaunchConfig_t configuration = configure(16, 16, 1024);
  SHOW(cudaOccupancyMaxActiveClusters(&count, plain, &configuration));
  SHOW(cudaOccupancyMaxPotentialClusterSize(&count, plain, &configuration));
  VALUE(count);
  cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  for (int size : {1, 2, 4, 8, 16}) {
    configuration = configure(size, size, 1024);
    cudaOccupancyMaxActiveClusters(&count, plain, &configuration);
    VALUE(count);
  }
  SHOW(cudaOccupancyMaxPotentialClusterSize(&count, plain, &configuration));
  VALUE(count);
}

__global__ void locate() {
  for (unsigned block = 0; block < __clusterSizeInBlocks(); block++) {
    if (block == __clusterRelativeBlockRank() && __clusterIdx().x == 1) {
      printf("  block (%u, %u) is (%u, %u), rank %u, of %u by %u in a grid of %u by %u; %u\n",
             blockIdx.x, blockIdx.y, __clusterRelativeBlockIdx().x, __clusterRelativeBlockIdx().y,
             block, __clusterDim().x, __clusterDim().y, __clusterGridDimInClusters().x,
             __clusterGridDimInClusters().y, __clusterDimIsSpecified());
    }
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
  }
}

static void places() {
  launch(locate, {4, 3}, {2, 3});
  locate<<<2, 1>>>();
  SHOW(cudaDeviceSynchronize());
}

__global__ void layout(const void* map) {
  __shared__ unsigned long long barrier;
  __shared__ alignas(128) char tile[300];
  __shared__ short few[3];
  __shared__ alignas(16) char other[64];
  extern __shared__ __align__(128) char rest[];
  const void* all[] = {&barrier, tile, few, other, rest};
  for (const void* one : all) printf("  %u\n", unsigned(__cvta_generic_to_shared(one)) % 1024);
  if (map != nullptr) asm volatile("cp.async.bulk.prefetch.tensor.1d.L2.global [%0, {0}];" ::"l"(map));
}

static void addresses() {
  layout<<<1, 1, 128>>>(nullptr);
  SHOW(cudaDeviceSynchronize());
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenarios = {{"sizes", sizes},
                                                       {"attributes", attributes},
                                                       {"occupancy", occupancy},
                                                       {"places", places},
                                                       {"addresses", addresses}};
  if (argc < 2) {
    for (const auto& scenario : scenarios) std::puts(scenario.first.c_str());
    return 0;
  }
  std::printf("%s\n", argv[1]);
  scenarios.at(argv[1])();
}
