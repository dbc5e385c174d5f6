#pragma once

#include <array>
#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "device/checks/flight_reports.h"
#include "device/checks/landing.h"
#include "device/checks/latest_reads.h"
#include "device/engine/mbarrier.h"

namespace gridstride::device {

// The race check's part for asynchronous operations. Each is remembered beside the memory that it
// reaches, and a later access there must come after a wait for it. That holds for the thread that
// issued it too, and no barrier stands in for the wait.
class Flights {
 public:
  Flights(HappensBefore& order, FlightReports& reports) : order_(order), reports_(reports) {}

  void visit(const Access& access) {
    if (access.terms.flight != nullptr || !blocks_.empty()) check(access);
  }

  // flight_groups.cpp
  void commit(WarpId warp, LaneMask lanes, Queue queue);
  void await(WarpId warp, LaneMask lanes, const GroupWait& wait);
  void atMbarrier(const MbarrierEvent& event);
  void endBlock(std::uint64_t block);

  void proxyFence(WarpId warp) { blocks_[warp.block].proxyFence = order_.tick(warp.block); }
  // The block's ordinary writes from this time on are not yet shown to asynchronous reads.
  Time lastProxyFence(std::uint64_t block) { return blocks_[block].proxyFence; }
  void forget(const Allocation& allocation);

 private:
  static constexpr unsigned kWarpgroupThreads = 128, kWarpgroups = 8;

  // A cell has the number of a word's latest operation, and below it the lane. Writes have the
  // first plane of cells. Each warpgroup's reads have another, since all may read one tile.
  struct Shadow {
    void set(std::uint32_t& cell, std::uint32_t value);

    std::array<std::vector<std::uint32_t>, 1 + kWarpgroups> planes;
    std::vector<std::shared_ptr<Landing>> landings{1};
    std::vector<std::uint32_t> unused;
    LatestReads reads;
  };

  // Lanes of an operation that a wait for a group has yet to end.
  struct Queued {
    std::shared_ptr<Landing> landing;
    LaneMask lanes;
    std::uint32_t commits = 0;  // since their issue
  };
  struct WarpFlights {
    std::vector<Queued> queued;
    std::uint32_t productGroups = 0;
  };
  struct BarrierFlights {
    std::shared_ptr<Progress> phases;
    ThreadKey initialiser = 0;
    Time initialised = 0;
  };
  struct BlockFlights {
    std::array<WarpFlights, kWarpSize> warps;
    std::array<std::shared_ptr<Progress>, kWarpgroups> products;
    std::unordered_map<const Mbarrier*, BarrierFlights> barriers;
    std::deque<std::shared_ptr<Landing>> inGlobal;        // the latest
    std::unordered_map<const Allocation*, bool> written;  // for each that those may reach
    Time proxyFence = 0;
  };
  // The parts of the operation whose accesses are being sent.
  struct Issued {
    std::shared_ptr<Landing> landing;
    std::uint32_t number = 0;  // in its shadow
  };

  void check(const Access& access);
  void checkShared(const Access& access, Shadow& shadow, std::size_t plane);
  void checkGlobal(const Access& access, BlockFlights& block);
  // False if some of the access's lanes may not come after all of it.
  bool checkPiece(const Access& access, int piece, std::uint64_t offset, Landing& landing,
                  int part);
  void enterShared(const Access& access, Shadow& shadow);
  void enterGlobal(const Access& access);
  Issued& issuedFor(const Access& access);
  bool isIssuing(const Access& access, const Landing& landing) const;
  Shadow* shadowOf(const Access& access);

  void enqueue(const std::shared_ptr<Landing>& landing);
  std::vector<Queued>& queuedBy(WarpId warp);
  const std::shared_ptr<Progress>& productsOf(WarpId warp);

  HappensBefore& order_;
  FlightReports& reports_;
  std::unordered_map<std::uint64_t, BlockFlights> blocks_;
  std::unordered_map<const Allocation*, Shadow> shadows_;
  std::uint64_t flight_ = 0;
  std::vector<Issued> issued_;
};

}  // namespace gridstride::device
