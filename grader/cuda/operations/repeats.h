#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "cuda/operations/contents.h"
#include "cuda/state.h"

namespace gridstride::cuda {

// What a launch gives, beside the bytes that it writes.
struct Simulation {
  device::LaunchResult result;
  Footprint footprint;
  std::vector<FootprintTracker::Clash> clashes;
  FootprintTracker::Lines firstLines;
  bool signalsHost = false;
  bool printed = false;
};

// The simulator is deterministic, so a launch that meets the very bytes that it met before need not
// run again: it gives what it gave then, and what it wrote is put back.
//
// The first run of a launch shows which bytes it touches. The second is kept, with what those held
// before it. One whose bytes keep changing is looked at more and more rarely.
class Repeats {
 public:
  explicit Repeats(State& state) : state_(state) {}

  // What `simulate` would give. `others` is what work in other streams may be touching. Every
  // launch must come through here; one that is `watched` by a trace or a case always runs.
  Simulation run(const LoadedKernel& kernel, const device::Launch& launch, bool watched,
                 const Footprint& others, const std::function<Simulation()>& simulate);

  std::uint64_t skipped() const { return skipped_; }

 private:
  // The kernel, its shape and its arguments.
  using Key = std::tuple<const device::Kernel*, std::array<std::uint64_t, 11>,
                         std::vector<std::vector<std::byte>>>;

  struct Kept {
    Simulation simulation;
    std::uint64_t ticks = 0;  // of the device's clock
    // What it was launched with.
    SourceLine where;
    bool counted = false;
    std::uint64_t shadowBytes = 0, blockBudget = 0;
    // Of each extent. Nothing is written if the launch left it as it was.
    std::vector<Contents> after;
    std::vector<device::Pages> written;
    std::uint64_t bytes = 0;  // that all this takes

    bool servesFor(const device::Launch& launch, const Footprint& others) const;
  };

  struct History {
    // Of the latest run.
    std::vector<Extent> extents;
    std::uint64_t instructions = 0;
    bool promising = false;
    std::optional<std::vector<Contents>> before;
    std::optional<Kept> kept;

    std::uint64_t misses = 0;  // looks since it last repeated
    std::uint64_t wait = 0;    // runs until the next look
    bool drawnOut = false;
  };

  static Key keyOf(const LoadedKernel& kernel, const device::Launch& launch);
  bool mayRepeat(const LoadedKernel& kernel, const device::Launch& launch,
                 const Simulation& simulation, const std::vector<Extent>& extents);
  std::optional<Kept> keep(const std::vector<Extent>& extents, const std::vector<Contents>& before,
                           bool metBefore, Kept kept);
  std::uint64_t keptBytes();
  Simulation repeat(const std::vector<Extent>& extents, const Kept& kept);

  State& state_;
  ContentsReader reader_;
  std::map<Key, History> histories_;
  std::map<const ptx::Function*, bool> stateful_;
  std::uint64_t skipped_ = 0;
  std::uint64_t texturesDestroyed_ = 0;
};

}  // namespace gridstride::cuda
