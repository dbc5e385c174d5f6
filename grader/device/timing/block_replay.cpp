#include "device/timing/block_replay.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "device/timing/queueing.h"
#include "device/timing/rates.h"
#include "device/timing/warp_clock.h"

namespace gridstride::device {
namespace {

class BlockReplay {
 public:
  BlockReplay(std::span<const WarpPath> paths, MachineCode& code, const Assembled& assembled,
              MemorySystem& memory, SampledDemands& demands)
      : code_(code), memory_(memory), demands_(demands) {
    for (const WarpPath& path : paths) {
      warps_.push_back({&path, {WarpClock(assembled, true), WarpClock(assembled, false)}});
    }
  }

  BlockTimes run() {
    const auto isCut = [](const ReplayedWarp& warp) { return warp.ended() && warp.path->cut; };
    while (!std::ranges::all_of(warps_, &ReplayedWarp::ended) &&
           std::ranges::none_of(warps_, isCut)) {
      runPhase();
    }
    for (const ReplayedWarp& warp : warps_) {
      if (warp.at == 0) continue;
      times_.stepsOfLongestWarp =
          std::max<double>(times_.stepsOfLongestWarp, warp.path->steps[warp.at - 1]);
    }
    return times_;
  }

 private:
  struct ReplayedWarp {
    const WarpPath* path;
    std::array<WarpClock, 2> clocks;  // cold and warm
    std::size_t at = 0, request = 0;
    bool waits = false;

    bool ended() const { return at == path->instructions.size(); }
  };

  // Warps take turns by accesses, so that the cache sees them side by side as on a card.
  void runPhase() {
    phase_ = {};
    std::vector<ReplayedWarp*> present;
    for (ReplayedWarp& warp : warps_) {
      warp.waits = false;
      if (!warp.ended()) present.push_back(&warp);
    }
    for (std::vector<ReplayedWarp*> running = present; !running.empty();) {
      for (ReplayedWarp* warp : running) runToNextAccess(*warp);
      std::erase_if(running, [](const ReplayedWarp* warp) { return warp->waits || warp->ended(); });
    }
    Demand lost;
    const double contention = memory_.takeContention(lost);
    phase_.add(lost);
    times_.lostSwaps.add(lost);
    times_.contention += contention;
    endPhase(present, 0, contention, times_.cold);
    endPhase(present, 1, contention, times_.warm);
  }

  void runToNextAccess(ReplayedWarp& warp) {
    for (bool accessed = false; !accessed && !warp.waits && !warp.ended(); ++warp.at) {
      const MachineOp& op = code_[warp.path->instructions[warp.at]];
      addIssue(op, 1, phase_);
      warp.waits = op.role == OpRole::Barrier;
      accessed = reachesMemory(op);
      if (!accessed) {
        for (WarpClock& clock : warp.clocks) clock.run(op, nullptr);
        continue;
      }
      const Service service = serve(warp, op);
      phase_.add(service.demand);
      SampledDemand& sampled = demands_[&op];
      sampled.sum.add(service.demand);
      ++sampled.runs;
      for (WarpClock& clock : warp.clocks) clock.run(op, &service);
    }
  }

  Service serve(ReplayedWarp& warp, const MachineOp& op) {
    if (op.texels) return MemorySystem::serveUnseen(op);  // a quick run makes no requests for them
    const std::vector<SampledRequest>& requests = warp.path->requests;
    memory_.switchTo(&warp - warps_.data());
    Service service;
    bool seen = false;
    for (; warp.request < requests.size() && requests[warp.request].position <= warp.at;
         ++warp.request) {
      if (requests[warp.request].position < warp.at) continue;
      service.add(memory_.serve(op, requests[warp.request]));
      seen = true;
    }
    // With no request, an access in any other space was turned off by its guard.
    const bool mayBeLocal = op.space == ptx::Space::Local || op.space == ptx::Space::Register;
    return !seen && mayBeLocal && op.role != OpRole::AsyncCopy ? MemorySystem::serveUnseen(op)
                                                               : service;
  }

  void endPhase(const std::vector<ReplayedWarp*>& present, std::size_t clock, double contention,
                double& time) const {
    double longest = 0, spread = 0, spreading = 0;
    for (const ReplayedWarp* warp : present) {
      const WarpClock& own = warp->clocks[clock];
      longest = std::max(longest, own.now() - time);
      if (own.spread() > spread) spreading = 0;
      spread = std::max(spread, own.spread());
      spreading += own.spread() == spread ? 1 : 0;
    }
    const double warps = present.size();
    const Unit unit = phase_.busiest();
    const double rivals = unit < Unit::L1 ? std::ceil(warps / rates::kSchedulers) : warps;
    const double alone = longest + spread * std::log2(spreading);
    time += std::max(contention, together(alone, phase_[unit] / rivals, phase_[unit]));
    if (std::ranges::any_of(present, &ReplayedWarp::waits)) {
      time += rates::kBarrier + rates::kBarrierOfAWarp * warps;
    }
    for (ReplayedWarp* warp : present) warp->clocks[clock].resume(time);
  }

  MachineCode& code_;
  MemorySystem& memory_;
  SampledDemands& demands_;
  std::vector<ReplayedWarp> warps_;
  Demand phase_;
  BlockTimes times_;
};

}  // namespace

BlockTimes replayBlock(std::span<const WarpPath> paths, MachineCode& code,
                       const Assembled& assembled, MemorySystem& memory, SampledDemands& demands) {
  return BlockReplay(paths, code, assembled, memory, demands).run();
}

void addIssue(const MachineOp& op, double runs, Demand& demand) {
  demand[Unit::Issue] += runs * op.cost.slots / rates::kSchedulers;
  demand[op.cost.unit] += runs * op.cost.busy / (op.cost.unit < Unit::L1 ? rates::kSchedulers : 1);
}

bool reachesMemory(const MachineOp& op) {
  return op.role == OpRole::Load || op.role == OpRole::Store || op.role == OpRole::Atomic ||
         op.role == OpRole::AsyncCopy;
}

}  // namespace gridstride::device
