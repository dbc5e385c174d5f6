#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "device/children/grid_races.h"
#include "device/children/private_pointers.h"
#include "device/children/terms.h"

namespace gridstride::device {

enum class RuntimeError : std::uint8_t;

// A launch by the host, with all the work that its kernels queue.
//
// CUDA promises no child a start before its parent has ended, so a grid runs to its end first. Its
// children follow in the order of their launches, each with all that comes of it, and its tail
// launches last. Each has checks of its own, and what lies between them is checked here.
class GridTree {
 public:
  struct Machine {
    std::function<LaunchResult(const Kernel&, const Launch&)> runOne;
    std::function<const Program&(std::string_view ptx)> ownProgram;  // loaded once
  };

  // What the device's runtime keeps while one grid runs.
  struct Running {
    Grid* grid = nullptr;
    std::map<std::uint64_t, StreamClock> streams;  // what the next work of each must wait for
    std::map<std::uint64_t, StreamClock> events;
    std::map<std::pair<std::uint64_t, std::uint32_t>, RuntimeError>
        lastErrors;  // by block and thread
    std::set<std::pair<std::uint64_t, std::uint32_t>> launchers;
    std::map<Address, Grid> prepared;  // by the buffer for their arguments
  };

  GridTree(Machine machine, const Kernel& kernel, const Launch& launch);

  LaunchResult run();

  // For the runtime's calls.
  const Machine& machine() const { return machine_; }
  const ChildTerms& terms() const { return terms_; }
  GridOrder& order() { return order_; }
  Running running;
  std::uint64_t handlesMade = 0;
  std::map<std::string_view, Address> texts;  // that calls have returned

  // False if too many launches are pending.
  bool queue(Grid child);
  // A mistake of the running grid's. Only the first of a kind on a line is kept.
  void report(Finding finding);

 private:
  void runGrid(Grid& grid);
  Launch launchOf(Grid& grid);
  void gather(const Grid& grid, LaunchResult result);
  void release(Grid& grid);
  void stopEndless(const Grid& grid);

  Machine machine_;
  const Launch& launch_;
  const ChildTerms& terms_;
  std::deque<Grid> grids_;
  std::uint64_t pending_ = 0, surelyPending_ = 0;
  std::size_t mostGrids_ = SIZE_MAX;
  LaunchResult all_;
  GridOrder order_;
  GridRaces races_{order_, all_.findings};
  PrivatePointers pointers_;
};

}  // namespace gridstride::device
