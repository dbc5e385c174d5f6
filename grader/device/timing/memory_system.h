#pragma once

#include <cstdint>
#include <unordered_map>

#include "device/engine/work_tally.h"
#include "device/timing/machine_code.h"
#include "device/workload.h"

namespace gridstride::device {

// The farthest place that an access had to wait for. `First` is L2 or DRAM, by whether another
// multiprocessor has read the bytes already.
enum class Level : std::uint8_t { Constant, Shared, L1, L2, First };

// How one execution of an instruction was served.
struct Service {
  Demand demand;
  Level level = Level::Constant;
  double replays = 0;  // cycles that its own lanes wait for one another

  void add(const Service& other);
};

// One multiprocessor's shared memory and L1, as one of its blocks finds them.
class MemorySystem {
 public:
  explicit MemorySystem(double cacheBytes);

  Service serve(const MachineOp& op, const SampledRequest& request);
  // For an access of which no request is known: its lanes are taken to be side by side.
  static Service serveUnseen(const MachineOp& op);
  // So many sectors, each alone in its line, missed by L1 and only partly written.
  static Demand serveScattered(double loaded, double stored);

  // The cycles for which the most contended word of shared memory has been busy since the last
  // call. Its lost swaps are added to `demand`.
  double takeContention(Demand& demand);
  void switchTo(unsigned warp) { warp_ = warp; }

 private:
  struct Line {
    std::uint64_t used = 0;           // `filled_`, when it last was
    std::uint8_t inL1 = 0, inL2 = 0;  // a bit for each sector
  };
  struct Word {
    std::uint64_t updates = 0;
    WarpMask warps = 0;
  };

  Service serveShared(const MachineOp& op, const SampledRequest& request);
  Service serveGlobal(const MachineOp& op, const SampledRequest& request);
  Line& touch(std::uint64_t line);

  std::uint64_t capacity_, filled_ = 0;  // in lines
  std::unordered_map<std::uint64_t, Line> lines_;
  std::unordered_map<std::uint64_t, Word> swapped_;
  unsigned warp_ = 0;
};

}  // namespace gridstride::device
