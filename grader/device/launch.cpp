#include "device/launch.h"

#include <fmt/core.h>

namespace gridstride::device {

std::string LaunchShape::toString() const {
  const std::string shared = dynamicSharedBytes > 0 ? fmt::format(", {}", dynamicSharedBytes) : "";
  return fmt::format("<<<{}, {}{}>>>", gridstride::toString(grid), gridstride::toString(block),
                     shared);
}

Clusters::Clusters(const Kernel& kernel, const LaunchShape& shape)
    : blocks_(shape.grid), size_(shape.cluster) {
  if (const auto [x, y, z] = kernel.function->cluster; x != 0) size_ = {x, y, z};
}

std::uint64_t Clusters::rankOf(Index3 block) const {
  return (std::uint64_t{block.z} * blocks_.y + block.y) * blocks_.x + block.x;
}

std::uint64_t Clusters::blockOf(std::uint64_t cluster, std::uint32_t rankInCluster) const {
  if (size_ == Dim3{}) return cluster;
  const Index3 at = Index3::of(cluster, grid()), within = Index3::of(rankInCluster, size_);
  return rankOf({at.x * size_.x + within.x, at.y * size_.y + within.y, at.z * size_.z + within.z});
}

std::uint64_t Clusters::firstBlockOf(std::uint64_t block) const {
  if (size_ == Dim3{}) return block;
  const Index3 at = Index3::of(block, blocks_);
  return rankOf({at.x - at.x % size_.x, at.y - at.y % size_.y, at.z - at.z % size_.z});
}

Message nameOf(const ThreadId& thread, const LaunchShape& shape) {
  return msg("thread.name", {{"thread", toString(thread.thread, shape.block)},
                             {"block", toString(thread.block, shape.grid)}});
}

Message nameOf(const ThreadId& thread) {
  const auto axesOf = [](Index3 index) { return Dim3{1, index.y + 1, index.z + 1}; };
  return nameOf(thread, {axesOf(thread.block), axesOf(thread.thread)});
}

}  // namespace gridstride::device
