#pragma once

#include <array>
#include <map>

#include <vector>

#include "cuda/streams/ranges.h"
#include "device/memory/memory.h"
#include "device/observer.h"

namespace gridstride::cuda {

inline bool isDeviceAddress(std::uint64_t address) {
  return device::Address{address} >= device::kDeviceBegin &&
         device::Address{address} < device::kDeviceEnd;
}

inline Range rangeOf(const device::Allocation& allocation) {
  return {bitsOf(allocation.base()), bitsOf(allocation.base()) + allocation.size()};
}

inline constexpr std::array kAccessKinds = {device::AccessKind::Read, device::AccessKind::Write,
                                            device::AccessKind::Atomic};

// Two reads never conflict, nor do two atomics.
constexpr bool conflicts(device::AccessKind a, device::AccessKind b) {
  return a != b || a == device::AccessKind::Write;
}

// The very bytes that a piece of device work touches.
struct Footprint {
  std::array<RangeSet, kAccessKinds.size()> byKind;

  RangeSet& operator[](device::AccessKind kind) { return byKind[static_cast<int>(kind)]; }
  const RangeSet& operator[](device::AccessKind kind) const {
    return byKind[static_cast<int>(kind)];
  }
  bool operator==(const Footprint&) const = default;

  bool reachesHost() const;               // some of it is memory that host code can reach
  RangeSet written() const;               // plainly or by atomics
  std::uint64_t distinctSectors() const;  // those read, and those written
};

// Takes a launch's footprint, and notes where the launch runs into that of other work.
class FootprintTracker : public device::Observer {
 public:
  struct Clash {
    SourceLine where;
    std::uint64_t address;
    Message element;
    device::AccessKind kind;
    std::uint64_t block;
    std::uint32_t thread;
  };

  using Key = std::pair<device::Address, device::AccessKind>;  // an allocation's base
  using Lines = std::map<Key, SourceLine>;

  explicit FootprintTracker(const Footprint& others = {});

  void onAccess(const device::Access& access) override;
  bool follows(const device::LaunchShape& /*child*/) override { return true; }
  // A clash is told with its thread, which a summary lacks.
  bool acceptsSummary(std::span<const device::Reached> reached) const override;
  void onSummary(std::span<const device::Reached> reached) override;

  Footprint footprint() const;
  Lines firstLines() const;
  const std::vector<Clash>& clashes() const { return clashes_; }  // the first in each allocation

  // The kernel wrote the host's memory in the manner of a flag, so the host may be polling it.
  bool signalsHost() const { return signalsHost_; }

 private:
  struct Touched {
    device::ByteSet bytes;
    SourceLine firstLine;
    bool mayClash = false;
  };

  Touched& touchedFor(const device::Allocation& allocation, device::AccessKind kind,
                      const device::Site& site);
  void lookForClash(const device::Access& access, device::AccessKind kind, Touched& touched);

  Footprint forbidden_;
  Footprint summarised_;
  std::map<Key, Touched> touched_;
  std::vector<Clash> clashes_;
  bool signalsHost_ = false;
};

}  // namespace gridstride::cuda
