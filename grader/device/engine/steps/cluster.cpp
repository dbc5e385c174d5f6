// What joins the blocks of a cluster: its barrier, and addresses in each other's shared memory.
#include <algorithm>

#include "device/engine/execution.h"
#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

void reportMisuse(Cursor& cursor, LaneMask lanes, ClusterMistake mistake) {
  if (lanes == 0) return;
  cursor.execution.notify(&Observer::onClusterMistake,
                          cursor.culprit(cursor.step(), std::countr_zero(lanes)), mistake, 0U);
}

void arriveInCluster(Cursor& cursor, LaneMask active, bool releases) {
  Warp::InCluster& own = cursor.warp.inCluster;
  reportMisuse(cursor, active & (own.arrived | own.mayPass), ClusterMistake::ArrivesTwice);
  own.arrived |= active;
  own.mayPass &= ~active;
  own.accessesAtArrival = cursor.execution.accesses;
  own.worked = own.worked || !releases;
  cursor.execution.notify(&Observer::onClusterArrive, cursor.warp.id, active, releases);
}

void waitInCluster(Cursor& cursor, LaneMask active) {
  Warp::InCluster& own = cursor.warp.inCluster;
  reportMisuse(cursor, active & ~(own.arrived | own.mayPass), ClusterMistake::WaitsUnarrived);
  if ((active & own.mayPass) != 0)
    cursor.execution.notify(&Observer::onClusterWait, cursor.warp.id);
  own.mayPass &= ~active;
  own.worked = own.worked || own.accessesAtArrival != cursor.execution.accesses;
  if (const LaneMask waiting = active & own.arrived; waiting != 0) {
    cursor.park(waiting, cursor.pc, Group::State::AtClusterBarrier);
  }
}

// The planes of an address: one in the shared space, unless it is written with 64 bits.
Planes mappedAddress(Decoder& decoder, const ptx::Instruction& instruction) {
  const ptx::Type type = typeOf(instruction);
  return {decoder.input(instruction.operands.at(1), type), planesFor(type)};
}

void decodeMapping(Decoder& decoder, const ptx::Instruction& instruction) {
  const Planes from = mappedAddress(decoder, instruction);
  const Reg rank = decoder.input(instruction.operands.at(2), ptx::Type::U32);
  const Reg to = decoder.output(instruction.operands.at(0), typeOf(instruction)).first;
  const bool generic = !instruction.has("shared::cluster");
  decoder.emitStep(Effect::None, [=](Cursor& cursor, LaneMask active) {
    const LaneMask unknown = cursor.require(cursor.step(), from, active, Use::Address) |
                             cursor.require(cursor.step(), {rank, 1}, active, Use::Address);
    Plane mapped;
    LaneMask foreign = 0;
    forEachLane(active, [&](int lane) {
      const std::uint32_t low = cursor.registers[from.first].lane[lane];
      const bool shared = !generic || isShared(Address{cursor.registers.wide(from.first, lane)});
      foreign |= shared ? 0 : laneBit(lane);
      mapped.lane[lane] =
          shared ? SharedLayout::inBlock(low, cursor.registers[rank].lane[lane]) : low;
    });
    reportMisuse(cursor, foreign & ~unknown, ClusterMistake::MapsOtherMemory);
    cursor.registers.assign(to, mapped, active);
  });
  if (from.count == 2) emitMove(decoder, to + 1, from.first + 1, 1);
}

void decodeRankOfAddress(Decoder& decoder, const ptx::Instruction& instruction) {
  const Reg from = mappedAddress(decoder, instruction).first;
  const Reg to = decoder.output(instruction.operands.at(0), ptx::Type::U32).first;
  decoder.emitStep(Effect::None, [from, to](Cursor& cursor, LaneMask active) {
    const SharedLayout& layout = cursor.execution.program.sharedLayout();
    forEachLane(active, [&](int lane) {
      const auto rank = layout.rankIn(cursor.registers[from].lane[lane]);
      cursor.registers.assign(to, lane, rank.value_or(cursor.block.clusterRank), 1);
    });
  });
}

const Family kClusterAddresses = {{"mapa", decodeMapping}, {"getctarank", decodeRankOfAddress}};

// If every thread of the block came straight from its arrival to its wait, that is a barrier of
// the block's as well. Null otherwise.
const Site* siteOfWholeSync(const Block& block) {
  const Site* site = nullptr;
  for (const Warp& warp : block.warps) {
    if (warp.alive == 0) continue;
    if (warp.inCluster.worked || warp.lanesIn(Group::State::AtClusterBarrier) != warp.alive) {
      return nullptr;
    }
    site = &warp.groups.front().place().site();
  }
  return site;
}

}  // namespace

void decodeClusterBarrier(Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.has("wait")) return decoder.emitStep(Effect::Barrier, &waitInCluster);
  const bool releases = !instruction.has("relaxed");
  decoder.emitStep(Effect::Barrier, [releases](Cursor& cursor, LaneMask active) {
    arriveInCluster(cursor, active, releases);
  });
}

bool releaseClusterBarrier(Execution& execution, Cluster& cluster) {
  bool anyArrived = false;
  for (const auto& block : cluster.blocks) {
    for (const Warp& warp : block->warps) {
      if ((warp.alive & ~warp.inCluster.arrived) != 0) return false;
      anyArrived = anyArrived || warp.alive != 0;
    }
  }
  if (!anyArrived) return false;
  execution.notify(&Observer::onClusterBarrier, cluster.blocks.front()->rank);
  for (const auto& block : cluster.blocks) {
    const Site* whole = siteOfWholeSync(*block);
    for (Warp& warp : block->warps) {
      const LaneMask waiting = warp.lanesIn(Group::State::AtClusterBarrier);
      warp.inCluster = {.mayPass = warp.inCluster.arrived & ~waiting};
      if (waiting == 0) continue;
      warp.wake(Group::State::AtClusterBarrier);
      execution.notify(&Observer::onClusterWait, warp.id);
    }
    if (whole != nullptr) execution.notify(&Observer::onBarrier, block->rank, *whole);
  }
  return true;
}

}  // namespace gridstride::device
