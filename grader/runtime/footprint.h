#pragma once

#include <array>
#include <map>
#include <vector>

#include "runtime/ranges.h"
#include "sim/memory.h"
#include "sim/observer.h"

namespace gridstride::runtime {

inline bool isDeviceAddress(std::uint64_t address) {
  return sim::Address{address} >= sim::kDeviceBegin && sim::Address{address} < sim::kDeviceEnd;
}

inline constexpr std::array kAccessKinds = {sim::AccessKind::Read, sim::AccessKind::Write,
                                            sim::AccessKind::Atomic};

// Two reads never conflict, nor do two atomics.
constexpr bool conflicts(sim::AccessKind a, sim::AccessKind b) {
  return a != b || a == sim::AccessKind::Write;
}

// The very bytes that a piece of device work touches.
struct Footprint {
  std::array<RangeSet, kAccessKinds.size()> byKind;

  RangeSet& operator[](sim::AccessKind kind) { return byKind[static_cast<int>(kind)]; }
  const RangeSet& operator[](sim::AccessKind kind) const { return byKind[static_cast<int>(kind)]; }
  bool operator==(const Footprint&) const = default;

  // How it touches an address, if in a way that conflicts with `kind`.
  std::optional<sim::AccessKind> conflictAt(std::uint64_t address, sim::AccessKind kind) const;
};

// Takes a launch's footprint, and notes where the launch runs into that of other work.
class FootprintTracker : public sim::Observer {
 public:
  struct Clash {
    SourceLine where;
    std::uint64_t address;
    std::string element;
    sim::AccessKind kind;
    std::uint64_t block;
    std::uint32_t thread;
  };

  explicit FootprintTracker(const Footprint& others);

  void onAccess(const sim::Access& access) override;

  Footprint footprint() const;
  const std::vector<Clash>& clashes() const { return clashes_; }  // the first in each allocation

  // The kernel wrote the host's memory in the manner of a flag, so the host may be polling it.
  bool signalsHost() const { return signalsHost_; }

 private:
  // A bit for each byte of an allocation, from the multiple of 64 at or below its base.
  struct Touched {
    sim::Pages bits;
    std::uint64_t lowest = UINT64_MAX, highest = 0;  // of the words in use
    bool mayClash = false;
  };
  using Key = std::pair<sim::Address, sim::AccessKind>;

  Touched& touchedFor(const sim::Allocation& allocation, sim::AccessKind kind);
  void lookForClash(const sim::Access& access, sim::AccessKind kind, Touched& touched);

  Footprint forbidden_;
  std::map<Key, Touched> touched_;
  std::vector<Clash> clashes_;
  bool signalsHost_ = false;
};

}  // namespace gridstride::runtime
