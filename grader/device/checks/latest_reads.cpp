#include "device/checks/latest_reads.h"

#include <utility>

namespace gridstride::device {

void LatestReads::note(const Access& read, Time now) {
  std::vector<Read>& words = byWarp_[read.warp.firstThread / kWarpSize];
  words.resize((read.allocation.size() + 3) / 4);
  if (read.site.id >= sites_.size()) sites_.resize(read.site.id + 1);
  sites_[read.site.id] = &read.site;
  forEachWordOf(read, [&](int lane, std::uint64_t word) {
    words[word] = {now, read.site.id * kWarpSize + lane};
  });
}

void LatestReads::overwrite(const Access& write, HappensBefore& order, FlightReports& reports) {
  for (std::uint32_t warp = 0; warp < kWarpSize; ++warp) {
    std::vector<Read>& words = byWarp_[warp];
    if (words.empty()) continue;
    const WarpId readers{write.allocation.owner, warp * kWarpSize};
    forEachWordOf(write, [&](int piece, std::uint64_t word) {
      if (words[word].time == 0) return;
      const Read read = std::exchange(words[word], {});
      const ThreadKey reader = keyOf(readers) + read.siteAndLane % kWarpSize;
      const int lane = write.laneOf(piece);
      if (order.precedes(reader, read.time, write.warp, lane)) return;
      reports.addEarlyStart(write, 4 * word,
                            {{keyOf(write.warp) + lane, write.kind, write.site},
                             {reader, AccessKind::Read, *sites_[read.siteAndLane / kWarpSize]}});
    });
  }
}

}  // namespace gridstride::device
