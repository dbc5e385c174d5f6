// The special registers: %tid, %clock64 and the rest.
#include "base/target.h"
#include "device/engine/execution.h"
#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

using ForWarp = std::uint64_t (*)(Cursor&);
using ForLane = std::uint32_t (*)(int lane);

std::uint64_t clockOf(Cursor& cursor) {
  cursor.warp.polled = true;
  return cursor.execution.readClock();
}

// The driver passes the address of grid.sync()'s counter in two environment registers.
std::uint64_t workspaceOf(Cursor& cursor) {
  cursor.warp.missedWorkspace = !cursor.execution.launch.cooperative;
  return bitsOf(cursor.execution.gridWorkspace);
}

const LaunchShape& shapeOf(const Cursor& cursor) { return cursor.execution.launch.shape; }

// The card hands shared memory out in units of 128 bytes.
std::uint64_t sharedBytesOf(Cursor& cursor) {
  return Target::roundUp(
      shapeOf(cursor).dynamicSharedBytes + cursor.execution.kernel.staticSharedBytes, 128);
}

template <std::uint32_t Index3::*Axis>
std::uint64_t blockIndex(Cursor& cursor) {
  return cursor.block.index.*Axis;
}

template <Dim3 LaunchShape::*Extent, std::uint32_t Dim3::*Axis>
std::uint64_t extent(Cursor& cursor) {
  return shapeOf(cursor).*Extent.*Axis;
}

template <Dim3 (Clusters::*Extent)() const, std::uint32_t Dim3::*Axis>
std::uint64_t clusterExtent(Cursor& cursor) {
  return (cursor.execution.clusters.*Extent)().*Axis;
}

template <std::uint32_t Index3::*Axis>
std::uint64_t clusterIndex(Cursor& cursor) {
  return Index3::of(cursor.block.cluster->rank, cursor.execution.clusters.grid()).*Axis;
}

template <std::uint32_t Index3::*Axis>
std::uint64_t indexInCluster(Cursor& cursor) {
  return Index3::of(cursor.block.clusterRank, cursor.execution.clusters.size()).*Axis;
}

std::uint64_t isExplicitCluster(Cursor& cursor) {
  const bool asked =
      cursor.execution.kernel.function->explicitCluster || shapeOf(cursor).cluster != Dim3{};
  return asked ? ~0U : 0U;
}

const std::unordered_map<std::string, ForWarp> kWarpRegisters = {
    {"%ctaid.x", blockIndex<&Index3::x>},
    {"%ctaid.y", blockIndex<&Index3::y>},
    {"%ctaid.z", blockIndex<&Index3::z>},
    {"%ntid.x", extent<&LaunchShape::block, &Dim3::x>},
    {"%ntid.y", extent<&LaunchShape::block, &Dim3::y>},
    {"%ntid.z", extent<&LaunchShape::block, &Dim3::z>},
    {"%nctaid.x", extent<&LaunchShape::grid, &Dim3::x>},
    {"%nctaid.y", extent<&LaunchShape::grid, &Dim3::y>},
    {"%nctaid.z", extent<&LaunchShape::grid, &Dim3::z>},
    {"%clusterid.x", clusterIndex<&Index3::x>},
    {"%clusterid.y", clusterIndex<&Index3::y>},
    {"%clusterid.z", clusterIndex<&Index3::z>},
    {"%nclusterid.x", clusterExtent<&Clusters::grid, &Dim3::x>},
    {"%nclusterid.y", clusterExtent<&Clusters::grid, &Dim3::y>},
    {"%nclusterid.z", clusterExtent<&Clusters::grid, &Dim3::z>},
    {"%cluster_ctaid.x", indexInCluster<&Index3::x>},
    {"%cluster_ctaid.y", indexInCluster<&Index3::y>},
    {"%cluster_ctaid.z", indexInCluster<&Index3::z>},
    {"%cluster_nctaid.x", clusterExtent<&Clusters::size, &Dim3::x>},
    {"%cluster_nctaid.y", clusterExtent<&Clusters::size, &Dim3::y>},
    {"%cluster_nctaid.z", clusterExtent<&Clusters::size, &Dim3::z>},
    {"%cluster_ctarank", [](Cursor& c) -> std::uint64_t { return c.block.clusterRank; }},
    {"%cluster_nctarank", [](Cursor& c) { return c.execution.clusters.size().count(); }},
    {"%is_explicit_cluster", isExplicitCluster},
    {"%warpid", [](Cursor& c) -> std::uint64_t { return c.warp.id.firstThread / kWarpSize; }},
    {"%nwarpid",
     [](Cursor&) -> std::uint64_t { return kTarget.threadsPerMultiprocessor / kWarpSize; }},
    {"%smid", [](Cursor& c) { return c.block.rank % kTarget.multiprocessors; }},
    {"%nsmid", [](Cursor&) -> std::uint64_t { return kTarget.multiprocessors; }},
    {"%clock", clockOf},
    {"%clock64", clockOf},
    {"%clock_hi", [](Cursor& c) { return clockOf(c) >> 32; }},
    {"%globaltimer", [](Cursor& c) { return clockOf(c) / 2; }},
    {"%globaltimer_lo", [](Cursor& c) { return clockOf(c) / 2; }},
    {"%globaltimer_hi", [](Cursor& c) { return clockOf(c) >> 33; }},
    {"%envreg1", [](Cursor& c) { return workspaceOf(c) >> 32; }},
    {"%envreg2", workspaceOf},
    {"%dynamic_smem_size", [](Cursor& c) { return shapeOf(c).dynamicSharedBytes; }},
    {"%total_smem_size", sharedBytesOf},
    {"%aggr_smem_size",
     [](Cursor& c) { return sharedBytesOf(c) + kTarget.sharedReservedPerBlock; }},
};

const std::unordered_map<std::string, ForLane> kLaneRegisters = {
    {"%laneid", [](int lane) -> std::uint32_t { return lane; }},
    {"%lanemask_eq", laneBit},
    {"%lanemask_lt", [](int lane) { return laneBit(lane) - 1; }},
    {"%lanemask_le", [](int lane) { return laneBit(lane) * 2 - 1; }},
    {"%lanemask_ge", [](int lane) { return ~(laneBit(lane) - 1); }},
    {"%lanemask_gt", [](int lane) { return ~(laneBit(lane) * 2 - 1); }},
};

std::optional<unsigned> threadAxis(const std::string& name) {
  if (name.size() != 6 || !name.starts_with("%tid.") || name[5] < 'x' || name[5] > 'z') return {};
  return name[5] - 'x';
}

Meaning meaningOfRegister(const std::string& name, Reg to) {
  using enum meaning::Given::Source;
  if (name == "%laneid") return meaning::Given{to, Lane};
  for (const auto& [stem, source] : {std::pair{"%tid.", ThreadIndex},
                                     {"%ctaid.", BlockIndex},
                                     {"%ntid.", BlockSize},
                                     {"%nctaid.", GridSize}}) {
    if (name.starts_with(stem))
      return meaning::Given{to, source, static_cast<unsigned>(name.back() - 'x')};
  }
  return meaning::Unknown{};
}

}  // namespace

bool emitSpecialRegister(Decoder& decoder, const std::string& name, Planes to) {
  if (name.starts_with("%reserved_smem_offset_")) {
    const ptx::Variable& reserved = SharedLayout::reserved();
    const std::uint64_t begin = decoder.program().sharedLayout().offsetOf(reserved);
    const std::uint64_t value = name.ends_with("cap")   ? reserved.size
                                : name.ends_with("end") ? begin + reserved.size
                                                        : begin;
    emitMove(decoder, to.first, decoder.constant(value), 1);
    return true;
  }
  if (const auto axis = threadAxis(name)) {
    decoder.emitStep(Effect::None, [to, axis = *axis](Cursor& cursor, LaneMask active) {
      const auto& index = cursor.execution.threadIndices[cursor.warp.id.firstThread / kWarpSize];
      cursor.registers.assign(to.first, index[axis], active);
    });
  } else if (kWarpRegisters.contains(name)) {
    const ForWarp read = kWarpRegisters.at(name);
    decoder.emitStep(Effect::None, [to, read](Cursor& cursor, LaneMask active) {
      const std::uint64_t value = read(cursor);
      cursor.registers.fill(to.first, value, active);
      if (to.count > 1) cursor.registers.fill(to.first + 1, value >> 32, active);
    });
  } else if (kLaneRegisters.contains(name)) {
    Plane values;
    for (int lane = 0; lane < kWarpSize; ++lane) values.lane[lane] = kLaneRegisters.at(name)(lane);
    decoder.emitStep(Effect::None, [to, values](Cursor& cursor, LaneMask active) {
      cursor.registers.assign(to.first, values, active);
    });
  } else {
    return false;
  }
  decoder.describe(meaningOfRegister(name, to.first));
  return true;
}

}  // namespace gridstride::device
