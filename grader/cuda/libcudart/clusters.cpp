#include "cuda/libcudart/clusters.h"

#include <map>
#include <mutex>

namespace gridstride::stand_in {
namespace {

struct ClusterSettings {
  Clustering clustering{};
  int policy = cudaClusterSchedulingPolicyDefault;
};

struct ClusterRegistry {
  std::mutex lock;
  std::map<const void*, ClusterSettings> kernels;
};

// Never destroyed, since a program's own destructors may launch.
ClusterRegistry& clusterRegistry() {
  static ClusterRegistry& instance = *new ClusterRegistry;
  return instance;
}

template <class Use>
auto withClusterSettings(const void* function, Use use) {
  const std::scoped_lock held(clusterRegistry().lock);
  return use(clusterRegistry().kernels[function]);
}

ClusterSettings clusterSettingsOf(const void* function) {
  return withClusterSettings(function, [](const ClusterSettings& settings) { return settings; });
}

Word blocksIn(const Extent& extent) { return extent.x * extent.y * extent.z; }

// What both occupancy calls need to know.
struct ClusterFit {
  cudaError_t status;
  Word blocksPerMultiprocessor = 0, size = 0, largest = 0;
};

ClusterFit clusterFitOf(const void* function, const cudaLaunchConfig_t* config) {
  if (config == nullptr) return {cudaErrorInvalidValue};
  cudaFuncAttributes attributes{};
  int blocks = 0;
  const dim3 block = config->blockDim;
  cudaError_t status = cudaFuncGetAttributes(&attributes, function);
  if (status == cudaSuccess) {
    status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, function, static_cast<int>(block.x * block.y * block.z), config->dynamicSmemBytes);
  }
  const Clustering given = clusteringOf(function, {config->attrs, config->numAttrs});
  const Word required = word(attributes.requiredClusterWidth * attributes.requiredClusterHeight *
                             attributes.requiredClusterDepth);
  return {status, word(blocks), required != 0 ? required : blocksIn(given.size),
          given.large != 0 ? kTarget.blocksPerClusterOptIn : kTarget.blocksPerCluster};
}

}  // namespace

Clustering clusteringOf(const void* function, std::span<const cudaLaunchAttribute> attributes) {
  Clustering clustering = clusterSettingsOf(function).clustering;
  for (const cudaLaunchAttribute& attribute : attributes) {
    if (attribute.id != cudaLaunchAttributeClusterDimension) continue;
    const auto& size = attribute.val.clusterDim;
    clustering.size = {size.x, size.y, size.z};
  }
  return clustering;
}

cudaError_t setClusterAttribute(const void* function, const FindKernel::Reply& facts,
                                cudaFuncAttribute attribute, int value) {
  return withClusterSettings(function, [&](ClusterSettings& settings) {
    Extent& size = settings.clustering.size;
    Word* axis = attribute == cudaFuncAttributeRequiredClusterWidth    ? &size.x
                 : attribute == cudaFuncAttributeRequiredClusterHeight ? &size.y
                 : attribute == cudaFuncAttributeRequiredClusterDepth  ? &size.z
                                                                       : nullptr;
    if (axis != nullptr) {
      if (value < 0 || blocksIn(facts.cluster) != 0) return cudaErrorInvalidValue;
      *axis = word(value);
    } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
      settings.clustering.large = value != 0;
    } else if (attribute == cudaFuncAttributeClusterSchedulingPolicyPreference) {
      settings.policy = value;
    }
    return cudaSuccess;
  });
}

void describeClusters(const void* function, const FindKernel::Reply& facts,
                      cudaFuncAttributes& attributes) {
  const ClusterSettings settings = clusterSettingsOf(function);
  const Extent size = blocksIn(facts.cluster) != 0 ? facts.cluster : settings.clustering.size;
  attributes.clusterDimMustBeSet = facts.needsCluster != 0;
  attributes.requiredClusterWidth = static_cast<int>(size.x);
  attributes.requiredClusterHeight = static_cast<int>(size.y);
  attributes.requiredClusterDepth = static_cast<int>(size.z);
  attributes.nonPortableClusterSizeAllowed = settings.clustering.large != 0;
  attributes.clusterSchedulingPolicyPreference = settings.policy;
}

}  // namespace gridstride::stand_in

using namespace gridstride::stand_in;

extern "C" {

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* function,
                                                 const cudaLaunchConfig_t* config) {
  const ClusterFit fit = clusterFitOf(function, config);
  if (fit.status != cudaSuccess) return report(__func__, fit.status);
  if (fit.size > fit.largest) return report(__func__, cudaErrorInvalidClusterSize);
  return give(__func__, size, fit.blocksPerMultiprocessor != 0 ? fit.largest : 0);
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* config) {
  const ClusterFit fit = clusterFitOf(function, config);
  if (fit.status != cudaSuccess) return report(__func__, fit.status);
  if (fit.size == 0 || fit.size > fit.largest) return report(__func__, cudaErrorInvalidClusterSize);
  return give(__func__, clusters,
              gridstride::kTarget.residentClusters(fit.size, fit.blocksPerMultiprocessor));
}

}  // extern "C"
