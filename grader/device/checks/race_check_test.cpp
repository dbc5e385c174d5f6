// Holds the race check to naive vector-clock checkers, on seeded random streams of events.
//
// The check is lenient in ways that docs/simulator.md lists, so it lies between two models. Every
// race that it reports must be one under the strict model, which is PTX's. And it must report every
// access that races, under the lenient model, with one that the shadow promises to remember.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>
#include <tuple>
#include <vector>

#include "device/checks/check.h"

namespace gridstride::device {
namespace {

constexpr int kBlocks = 3, kWarpsOfABlock = 2, kEvents = 90;

// For each thread, the number of the event before which its accesses are known.
using Clock = std::vector<int>;

void join(Clock& to, const Clock& from) {
  for (std::size_t k = 0; k < to.size(); ++k) to[k] = std::max(to[k], from[k]);
}

// Threads are numbered through the grid, and only the first `width` lanes of each warp exist.
struct Grid {
  int width;

  int size() const { return kBlocks * kWarpsOfABlock * width; }
  int warpOf(int thread) const { return thread / width; }
  int blockOf(int thread) const { return warpOf(thread) / kWarpsOfABlock; }
  std::vector<int> threadsOf(int warp, LaneMask lanes = kAllLanes) const {
    std::vector<int> threads;
    for (int lane = 0; lane < width; ++lane) {
      if ((lanes & laneBit(lane)) != 0) threads.push_back(warp * width + lane);
    }
    return threads;
  }
  int numberOf(const ThreadId& id) const {
    return (id.block.x * kWarpsOfABlock + id.thread.x / kWarpSize) * width +
           id.thread.x % kWarpSize;
  }
};

// A byte of global memory (block -1), or of a block's shared memory.
using Location = std::pair<int, std::uint64_t>;

class Clocks {
 public:
  explicit Clocks(const Grid& grid) : none(grid.size()), of(grid.size(), none) {}

  void meet(const std::vector<int>& threads, int now) {
    Clock all = none;
    for (const int thread : threads) {
      join(all, of[thread]);
      all[thread] = now;
    }
    for (const int thread : threads) of[thread] = all;
  }
  Clock& at(Location location, int scope = -1) {
    return published_.try_emplace({location, scope}, none).first->second;
  }

  Clock none;
  std::vector<Clock> of;

 private:
  std::map<std::pair<Location, int>, Clock> published_;
};

// A fence releases what its own thread knows, to its scope, and an atomic tells only its own
// thread.
class StrictModel {
 public:
  explicit StrictModel(const Grid& grid)
      : grid_(grid), known_(grid), forBlock_(known_.of), forAll_(known_.of) {}

  void meet(const std::vector<int>& threads, int now) { known_.meet(threads, now); }
  void fence(int thread, bool blockOnly, int now) {
    known_.of[thread][thread] = now;
    forBlock_[thread] = known_.of[thread];
    if (!blockOnly) forAll_[thread] = known_.of[thread];
  }
  void publish(int thread, Location flag, int /*now*/) {
    join(known_.at(flag), forAll_[thread]);
    join(known_.at(flag, grid_.blockOf(thread)), forBlock_[thread]);
  }
  void takeUp(int thread, Location flag) {
    join(known_.of[thread], known_.at(flag));
    join(known_.of[thread], known_.at(flag, grid_.blockOf(thread)));
  }
  bool orders(int other, int then, int thread) const { return then < known_.of[thread][other]; }

 private:
  Grid grid_;
  Clocks known_;
  std::vector<Clock> forBlock_, forAll_;
};

// Any thread's fence stands for its block's, and an atomic tells its whole warp. Another block must
// also have heard of a fence for the whole device, made in the access's block and after it.
class LenientModel {
 public:
  explicit LenientModel(const Grid& grid) : grid_(grid), known_(grid), wide_(grid) {}

  void meet(const std::vector<int>& threads, int now) {
    known_.meet(threads, now);
    Clock all = wide_.none;
    for (const int thread : threads) join(all, wide_.of[thread]);
    for (const int thread : threads) wide_.of[thread] = all;
  }
  void fence(int thread, bool blockOnly, int now) {
    lastFence_[grid_.blockOf(thread)] = now;
    if (!blockOnly) lastWideFence_[grid_.blockOf(thread)] = now;
  }
  void publish(int thread, Location flag, int now) {
    const int block = grid_.blockOf(thread);
    if (lastFence_[block] == 0) return;
    Clock known = known_.of[thread], wide = wide_.of[thread];
    known[thread] = now;
    for (int other = 0; other < grid_.size(); ++other) {
      if (grid_.blockOf(other) != block) continue;
      known[other] = std::min(known[other], lastFence_[block]);
      wide[other] = lastWideFence_[block];
    }
    join(known_.at(flag), known);
    join(wide_.at(flag), wide);
  }
  void takeUp(int thread, Location flag) {
    for (const int each : grid_.threadsOf(grid_.warpOf(thread))) {
      join(known_.of[each], known_.at(flag));
      join(wide_.of[each], wide_.at(flag));
    }
  }
  bool orders(int other, int then, int thread) const {
    return then < known_.of[thread][other] &&
           (grid_.blockOf(other) == grid_.blockOf(thread) || then < wide_.of[thread][other]);
  }

 private:
  Grid grid_;
  Clocks known_, wide_;
  std::array<int, kBlocks> lastFence_{}, lastWideFence_{};
};

// Makes up one launch, and tells each event to the check and to the models. Every event has a line
// of its own, which is its number.
class Stream {
 public:
  Stream(unsigned seed, int width) : grid_{width}, random_(seed) {
    for (std::uint32_t id = 0; id <= kEvents; ++id) sites_.push_back({{"k.cu", int(id)}, id});
    // No two lanes store one value, nor the 0 that memory holds: the check would allow that.
    for (int lane = 0; lane < kWarpSize; ++lane) stored_.lane[lane] = (lane + 1) * 0x01010101;
    check_ = allChecks().at("race")({kernel_, launch_, sites_, findings});
    smallest_ = 1U << below(3);
    shared_[1].owner = 1;
    // Block 2 follows block 0 into its shared memory, while block 1 runs beside them both.
    const int handOver = 1 + below(kEvents);
    for (now_ = 1; now_ <= kEvents; ++now_) {
      if (now_ == handOver) check_->onBlockEnd(0);
      shared_[0].owner = now_ < handOver ? 0 : 2;
      step(below(3) == 0 ? 1 : now_ < handOver ? 0 : 2);
    }
  }

  // The later event and its thread, and then the earlier.
  using Race = std::tuple<int, int, int, int>;
  Race raceOf(const Finding& finding) const {
    const RelatedLine& other = finding.related.at(0);
    return {finding.where.line, grid_.numberOf(finding.thread.value_or(ThreadId{})),
            other.where.line, grid_.numberOf(other.thread.value_or(ThreadId{}))};
  }

  std::deque<Finding> findings;
  std::set<Race> strictRaces;
  std::set<int> mustBeReported;
  int orderedPairs = 0;

 private:
  struct Earlier {
    int event, thread;
    AccessKind kind;
  };

  int below(int limit) { return random_() % limit; }

  void step(int block) {
    const int warp = block * kWarpsOfABlock + below(kWarpsOfABlock);
    const WarpId id{std::uint64_t(block), std::uint32_t(warp % kWarpsOfABlock * kWarpSize)};
    const LaneMask all = kAllLanes >> (kWarpSize - grid_.width);
    const LaneMask one = laneBit(below(grid_.width));
    const LaneMask lanes = std::array{one, all, LaneMask((random_() & all) | one)}[below(3)];
    const int choice = below(20);
    if (choice < 1) {
      std::vector<int> threads;
      for (int thread = 0; thread < grid_.size(); ++thread) {
        if (grid_.blockOf(thread) == block) threads.push_back(thread);
      }
      check_->onBarrier(block, sites_[now_]);
      meet(threads);
    } else if (choice < 3) {
      check_->onWarpSync(id, lanes == all ? kAllLanes : lanes);
      meet(grid_.threadsOf(warp, lanes));
    } else if (choice < 7) {
      const bool blockOnly = below(2) == 0;
      check_->onFence(id, lanes, blockOnly);
      for (const int thread : grid_.threadsOf(warp, lanes)) {
        strict_.fence(thread, blockOnly, now_);
        lenient_.fence(thread, blockOnly, now_);
      }
    } else {
      access(id, warp, lanes, choice < 13 ? AccessKind::Atomic : AccessKind(choice % 2));
    }
  }

  void meet(const std::vector<int>& threads) {
    strict_.meet(threads, now_);
    lenient_.meet(threads, now_);
  }

  // Near the end of one of the shadow's chunks. Most atomics go to two flags that lie apart.
  std::array<std::uint64_t, kWarpSize> offsetsFor(AccessKind kind, unsigned bytes, LaneMask lanes) {
    const bool flag = kind == AccessKind::Atomic && below(4) != 0;
    const int places = flag ? 2 : std::max<int>(2, 8 * grid_.width / bytes);
    const std::uint64_t start = flag ? 0 : 4096 - 16 * (grid_.width / 2);
    const int first = below(places), pattern = below(3);
    std::array<std::uint64_t, kWarpSize> offsets{};
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const int place = pattern == 0 && !flag ? first + lane : pattern == 1 ? first : below(places);
      offsets[lane] = start + place * bytes;
    }
    forEachLane(~lanes, [&](int lane) { offsets[lane] = offsets[std::countr_zero(lanes)]; });
    return offsets;
  }

  void access(WarpId id, int warp, LaneMask lanes, AccessKind kind) {
    const bool shared = below(3) == 0, atomic = kind == AccessKind::Atomic;
    const unsigned bytes = atomic ? 4 : smallest_ << below(3);
    const auto offsets = offsetsFor(kind, bytes, lanes);
    bool consecutive = lanes == kAllLanes;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      consecutive = consecutive && offsets[lane] == offsets[0] + lane * bytes;
    }
    const std::array<const Plane*, 4> values = {&stored_, &stored_, &stored_, &stored_};
    check_->onAccess({id,
                      sites_[now_],
                      shared ? shared_[id.block % 2] : global_,
                      kind,
                      atomic ? Ordering::Relaxed : Ordering::Plain,
                      bytes,
                      lanes,
                      offsets.data(),
                      values.data(),
                      consecutive,
                      false,
                      {.acquires = true}});

    const std::vector<int> threads = grid_.threadsOf(warp, lanes);
    const auto locationOf = [&](int thread, unsigned byte = 0) {
      return Location{shared ? int(id.block) : -1, offsets[thread % grid_.width] + byte};
    };
    for (const int thread : threads) {
      for (unsigned byte = 0; byte < bytes; ++byte) touch(locationOf(thread, byte), thread, kind);
    }
    if (!atomic) return;
    for (const int thread : threads) {
      strict_.publish(thread, locationOf(thread), now_);
      lenient_.publish(thread, locationOf(thread), now_);
    }
    for (const int thread : threads) {
      strict_.takeUp(thread, locationOf(thread));
      lenient_.takeUp(thread, locationOf(thread));
    }
  }

  // Compares an access with every earlier one to its byte.
  void touch(Location location, int thread, AccessKind kind) {
    std::vector<Earlier>& history = histories_[location];
    std::set<int> readers;
    for (const Earlier& earlier : history) {
      if (earlier.kind == AccessKind::Read && readers.size() < 3) readers.insert(earlier.thread);
    }
    std::array<bool, 3> superseded{};  // by kind
    for (auto earlier = history.rbegin(); earlier != history.rend(); ++earlier) {
      const bool latest = !std::exchange(superseded[int(earlier->kind)], true);
      const bool remembered = earlier->kind == AccessKind::Read ? readers.size() <= 2 : latest;
      if (earlier->thread == thread) continue;
      if (kind == earlier->kind && kind != AccessKind::Write) continue;
      if (strict_.orders(earlier->thread, earlier->event, thread)) {
        ++orderedPairs;
        continue;
      }
      strictRaces.emplace(now_, thread, earlier->event, earlier->thread);
      if (remembered && !lenient_.orders(earlier->thread, earlier->event, thread)) {
        mustBeReported.insert(now_);
      }
    }
    history.push_back({now_, thread, kind});
  }

  Grid grid_;
  std::mt19937 random_;
  int now_ = 0;
  unsigned smallest_ = 4;  // of the sizes that this stream uses
  Plane stored_{};
  Allocation global_{MemoryKind::Device, Address{1 << 20}, 8192, {"g"}};
  std::array<Allocation, 2> shared_ = {
      Allocation{MemoryKind::Shared, Address{2 << 20}, 8192, {"s"}},
      Allocation{MemoryKind::Shared, Address{2 << 20}, 8192, {"s"}}};
  ptx::Function function_;
  Kernel kernel_{&function_};
  Launch launch_{.shape = {{kBlocks}, {kWarpsOfABlock * kWarpSize}}};
  std::deque<Site> sites_;
  std::unique_ptr<Check> check_;

  StrictModel strict_{grid_};
  LenientModel lenient_{grid_};
  std::map<Location, std::vector<Earlier>> histories_;
};

void compareOnStreams(int width, unsigned seeds) {
  std::size_t races = 0, ordered = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Stream stream(seed, width);
    std::set<int> missed = stream.mustBeReported;
    for (const Finding& finding : stream.findings) {
      ASSERT_TRUE(stream.strictRaces.contains(stream.raceOf(finding)))
          << "seed " << seed << " gets a false race: " << finding.details.at(0).text();
      missed.erase(finding.where.line);
    }
    ASSERT_EQ(missed, std::set<int>()) << "seed " << seed << " has races on these lines";
    races += stream.mustBeReported.size();
    ordered += stream.orderedPairs;
  }
  // Streams that lacked either would prove nothing.
  EXPECT_GT(races, 5 * seeds);
  EXPECT_GT(ordered, 5 * seeds);
}

TEST(RaceCheck, AgreesWithVectorClocksOnLoneLanes) { compareOnStreams(1, 600); }
TEST(RaceCheck, AgreesWithVectorClocksOnAFewLanes) { compareOnStreams(3, 300); }
TEST(RaceCheck, AgreesWithVectorClocksOnWholeWarps) { compareOnStreams(kWarpSize, 20); }

}  // namespace
}  // namespace gridstride::device
