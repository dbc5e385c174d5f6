#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "device/timing/machine_code.h"
#include "device/timing/memory_system.h"

namespace gridstride::device {

// The time of one warp that has its scheduler to itself.
//
// Between two branches ptxas orders instructions as it likes, so there each starts as soon as its
// operands are ready, though arithmetic moves up by no more places than there are registers.
// A load stays behind a store that it may overlap, and needs a register to land
// in. A value may still be on its way at a branch or a barrier: the warp stalls only at its use.
class WarpClock {
 public:
  // `cold`: what a multiprocessor is the first to read comes from DRAM.
  WarpClock(const Assembled& assembled, bool cold);

  // `service` is null unless the op reaches memory.
  void run(const MachineOp& op, const Service* service);

  // When all that it has been given has been issued.
  double now() const;
  // Goes on at that time, after a barrier.
  void resume(double time);
  // What the slowest of many warps takes more for each doubling of them, since the last barrier.
  double spread() const { return spread_; }

 private:
  struct Value {
    double ready = 0;
    bool loaded = false;  // from beyond the multiprocessor
  };
  struct PendingLoad {
    double arrival = 0, registers = 0, weight = 0;
  };
  struct Groups {
    double open = 0;  // when all that has not been committed is done
    std::deque<double> groups;
  };

  double load(const MachineOp& op, const Service& service, double& start);
  double latencyOf(const Service& service, double weight);
  void await(const MachineOp& op);
  void branch(double cycles);

  bool cold_;
  double registers_;
  double window_ = 0;  // nothing more starts before this
  double issued_ = 0, latest_ = 0, spread_ = 0;
  std::array<double, kUnits> free_{};
  double loadsFree_ = 0;
  std::vector<Value> values_;
  std::deque<PendingLoad> flights_;
  struct LastStore {
    double start = 0;
    std::uint32_t base = MachineOp::kNone;
  };
  std::array<LastStore, 2> stores_;  // to other memory, and to shared
  std::array<Groups, 2> queues_;     // of copies, and of products
  std::deque<double> recent_;        // `latest_`, at each of the last instructions
  unsigned laps_ = 0;
  bool awaited_ = false;   // an mbarrier
  bool consumes_ = false;  // it has read shared memory
};

}  // namespace gridstride::device
