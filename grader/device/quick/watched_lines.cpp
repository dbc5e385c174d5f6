#include "device/quick/watched_lines.h"

namespace gridstride::device::quick {
namespace {

// One block's share of memory: 256 MiB.
constexpr std::size_t kMostWatchedLines = 1 << 22;

}  // namespace

WatchedLines::Line& WatchedLines::add(Region& region, std::uint64_t number, std::size_t bucket) {
  if (lines_.size() * 2 >= buckets_.size()) {
    if (lines_.size() >= kMostWatchedLines) giveUp();
    buckets_.assign(buckets_.size() * 2, 0);
    for (std::uint32_t index = 0; index < lines_.size(); ++index) {
      Line& line = lines_[index];
      line.bucket = bucketOf(*line.region, line.number);
      while (buckets_[line.bucket] != 0) line.bucket = (line.bucket + 1) & (buckets_.size() - 1);
      buckets_[line.bucket] = index + 1;
    }
    return find(region, number);
  }
  const std::uint32_t firstCell = lines_.size() * cellsOfALine_;
  if (cells_.size() <= firstCell) cells_.resize(firstCell + cellsOfALine_);
  lines_.push_back({&region, number, {}, static_cast<std::uint32_t>(bucket), firstCell});
  buckets_[bucket] = lines_.size();
  return lines_.back();
}

Setback WatchedLines::endBlock() {
  Setback setback = Setback::None;
  ByteSet::Bits races = 0;
  for (const Line& line : lines_) {
    buckets_[line.bucket] = 0;
    auto& [reads, writes, atomics] = line.region->touched;
    const auto [read, written, updated] = line.touched;
    races |= (reads.at(line.number) & (written | updated)) |
             (writes.at(line.number) & (read | written | updated)) |
             (atomics.at(line.number) & (read | written));
    if ((line.region->skimmed.at(line.number) & (written | updated)) != 0) {
      for (Port* port : line.region->skimmers) port->watched = true;
      setback = Setback::Retry;
    }
    if (read != 0) reads[line.number] |= read;
    if (written != 0) writes[line.number] |= written;
    if (updated != 0) atomics[line.number] |= updated;
  }
  lines_.clear();
  return races != 0 ? Setback::GiveUp : setback;
}

}  // namespace gridstride::device::quick
