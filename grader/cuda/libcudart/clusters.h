#pragma once

#include "cuda/libcudart/call.h"

// What a program can set and ask of a kernel's clusters. `facts` are those of `function`.
namespace gridstride::stand_in {

// The size that the attributes give, or else the one that was set for the kernel.
Clustering clusteringOf(const void* function, std::span<const cudaLaunchAttribute> attributes = {});

// Any other attribute is ignored.
cudaError_t setClusterAttribute(const void* function, const FindKernel::Reply& facts,
                                cudaFuncAttribute attribute, int value);
void describeClusters(const void* function, const FindKernel::Reply& facts,
                      cudaFuncAttributes& attributes);

}  // namespace gridstride::stand_in
