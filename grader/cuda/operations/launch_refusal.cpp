#include "cuda/operations/launch_refusal.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace gridstride::cuda {
namespace {

Finding invalid(Message message, Message advice) {
  return {.code = Code::InvalidLaunch, .message = std::move(message), .advice = std::move(advice)};
}

bool isEmpty(Dim3 extent) { return extent.x == 0 || extent.y == 0 || extent.z == 0; }

std::string threadsOf(Dim3 block) {
  if (block.y == 1 && block.z == 1) return std::to_string(block.x);
  const std::string depth = block.z != 1 ? fmt::format(" * {}", block.z) : "";
  return fmt::format("{} * {}{} = {}", block.x, block.y, depth, block.count());
}

Message gridTooLarge(std::uint32_t blocks, const char* axis, std::uint32_t most) {
  return msg("refusal.grid-too-large", {{"blocks", blocks}, {"axis", axis}, {"most", most}});
}

std::optional<Finding> refusalOfClusters(const device::Kernel& kernel,
                                         const device::LaunchShape& shape, ClusterTerms terms) {
  const ptx::Function& function = *kernel.function;
  const Dim3 size = device::Clusters(kernel, shape).size(), grid = shape.grid;
  if (terms.given && size != shape.cluster) {
    return invalid(msg("cluster.other-size",
                       {{"given", toString(shape.cluster)}, {"declared", toString(size)}}),
                   msg("cluster.advice.other-size"));
  }
  if (function.explicitCluster && function.cluster[0] == 0 && !terms.given) {
    return invalid(msg("cluster.no-size"), msg("cluster.advice.no-cluster"));
  }
  if (isEmpty(size) || grid.x % size.x != 0 || grid.y % size.y != 0 || grid.z % size.z != 0) {
    return invalid(msg("cluster.uneven", {{"grid", toString(grid)}, {"size", toString(size)}}),
                   msg("cluster.advice.uneven"));
  }
  std::uint64_t most = terms.large ? kTarget.blocksPerClusterOptIn : kTarget.blocksPerCluster;
  if (function.maxClusterBlocks != 0) most = std::min(most, function.maxClusterBlocks);
  if (size.count() <= most) return {};
  return invalid(msg("cluster.too-large", {{"blocks", size.count()}, {"most", most}}),
                 msg("cluster.advice.too-large", {{"portable", kTarget.blocksPerCluster},
                                                  {"most", kTarget.blocksPerClusterOptIn}}));
}

std::optional<Refusal> reasonToRefuse(const device::Kernel& kernel,
                                      const device::LaunchShape& shape, const LaunchTerms& terms) {
  if (auto finding = refusalOfShape(shape)) {
    return {
        {terms.cudaMajor >= 13 ? Status::InvalidValue : Status::InvalidConfiguration, *finding}};
  }
  if (auto finding = refusalOfClusters(kernel, shape, terms.clusters)) {
    return {{Status::InvalidClusterSize, *finding}};
  }
  const std::uint64_t bound = kernel.function->maxThreads, shared = shape.dynamicSharedBytes;
  if (bound != 0 && shape.block.count() > bound) {
    const Message message =
        msg("refusal.launch-bounds", {{"threads", threadsOf(shape.block)}, {"most", bound}});
    return {{Status::InvalidValue, invalid(message, msg("refusal.advice.launch-bounds"))}};
  }
  const std::uint64_t limit = terms.dynamicSharedLimit.value_or(defaultSharedLimit(kernel));
  if (shared > limit) {
    const Message message = msg("refusal.shared-memory", {{"bytes", shared}, {"most", limit}});
    return {{Status::InvalidValue, invalid(message, msg("refusal.advice.shared-memory"))}};
  }
  if (const std::uint64_t most = kTarget.threadsWithRegisters(terms.registers);
      shape.block.count() > most) {
    const Message message =
        msg("refusal.registers",
            {{"threads", threadsOf(shape.block)}, {"registers", terms.registers}, {"most", most}});
    return {{terms.cooperative ? Status::CooperativeLaunchTooLarge : Status::LaunchOutOfResources,
             invalid(message, msg("refusal.advice.registers",
                                  {{"total", kTarget.registersPerMultiprocessor}}))}};
  }
  const std::uint64_t size = device::Clusters(kernel, shape).size().count();
  const std::uint64_t resident =
      size * kTarget.residentClusters(
                 size, kTarget.residentBlocks(shape.block.count(),
                                              kernel.staticSharedBytes + shared, terms.registers));
  if (!terms.cooperative || shape.grid.count() <= resident) return {};
  const Message message =
      msg("refusal.cooperative", {{"blocks", shape.grid.count()}, {"most", resident}});
  return {{Status::CooperativeLaunchTooLarge, invalid(message, msg("refusal.advice.cooperative"))}};
}

}  // namespace

std::optional<Finding> refusalOfShape(const device::LaunchShape& shape) {
  const Dim3 grid = shape.grid, block = shape.block;
  if (isEmpty(grid)) return invalid(msg("refusal.no-blocks"), msg("refusal.advice.no-blocks"));
  if (isEmpty(block)) return invalid(msg("refusal.no-threads"), msg("refusal.advice.no-threads"));
  const std::uint32_t most = kTarget.threadsPerBlock;
  if (std::max({block.x, block.y, block.z}) > most || block.count() > most) {
    return invalid(msg("refusal.block-too-large", {{"threads", threadsOf(block)}, {"most", most}}),
                   msg("refusal.advice.block-too-large"));
  }
  if (block.z > kTarget.blockDepth) {
    return invalid(
        msg("refusal.block-too-deep", {{"threads", block.z}, {"most", kTarget.blockDepth}}),
        msg("refusal.advice.block-too-deep"));
  }
  if (grid.x > kTarget.gridWidth) {
    return invalid(gridTooLarge(grid.x, "x", kTarget.gridWidth),
                   msg("refusal.advice.negative", {{"value", static_cast<std::int32_t>(grid.x)}}));
  }
  const std::uint32_t height = std::max(grid.y, grid.z);
  if (height <= kTarget.gridHeight) return {};
  return invalid(gridTooLarge(height, grid.y == height ? "y" : "z", kTarget.gridHeight),
                 msg("refusal.advice.grid-too-high"));
}

std::optional<Refusal> refusalOf(const std::string& name, const device::Kernel& kernel,
                                 const device::LaunchShape& shape, const LaunchTerms& terms) {
  std::optional<Refusal> refusal = reasonToRefuse(kernel, shape, terms);
  if (refusal) {
    refusal->finding.details = {msg("refusal.never-runs", {{"launch", name + shape.toString()}}),
                                msg("refusal.goes-on")};
  }
  return refusal;
}

std::uint64_t defaultSharedLimit(const device::Kernel& kernel) {
  const std::uint64_t most = kTarget.sharedPerBlock;
  return most - std::min(kernel.staticSharedBytes, most);
}

}  // namespace gridstride::cuda
