#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/checks/flight_reports.h"
#include "device/checks/happens_before.h"

namespace gridstride::device {

// Each warp's latest read of each word of one block's shared variable. A pipeline's warps give a
// stage back one by one, so the race shadow's two readers would miss one that does so too soon.
class LatestReads {
 public:
  void note(const Access& read, Time now);
  // Reports the reads that an asynchronous write is not ordered after, and forgets them all.
  void overwrite(const Access& write, HappensBefore& order, FlightReports& reports);

 private:
  struct Read {
    Time time = 0;
    std::uint32_t siteAndLane = 0;
  };

  std::array<std::vector<Read>, kWarpSize> byWarp_;
  std::vector<const Site*> sites_;  // by id
};

}  // namespace gridstride::device
