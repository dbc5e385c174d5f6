#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "device/launch.h"

namespace gridstride::cases {

// What a Writer needs of its launch once that is over.
struct LaunchSites {
  device::LaunchShape shape;
  std::map<std::uint32_t, SourceLine> lines;  // by Site::id
};

struct Writer {
  const LaunchSites* launch = nullptr;
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  std::uint32_t site = 0;

  SourceLine where() const { return launch->lines.at(site); }
  ThreadId id() const { return launch->shape.threadOf(block, thread); }
  Message name() const { return nameOf(id(), launch->shape); }
  // Puts the finding on this store's line and thread, and returns the thread's name.
  Message blame(Finding& finding) const {
    finding.where = where();
    finding.thread = id();
    return name();
  }
  bool sameThread(const Writer& other) const {
    return launch == other.launch && block == other.block && thread == other.thread;
  }
};

struct ElementWriters {
  std::uint64_t bytes = 0;  // stored into it, in all
  Writer first, last;
};

// Who wrote each element of one allocation.
struct WriteRecord {
  std::uint64_t elementSize = 1;
  std::vector<ElementWriters> elements;                     // empty until one is written
  std::shared_ptr<const std::deque<LaunchSites>> launches;  // which the writers point into
  bool atomics = false;  // some writes were, so it is meant to have many writers

  std::uint64_t count(std::size_t index) const {
    return (elements[index].bytes + elementSize - 1) / elementSize;
  }
};

// Records the stores and atomics to global memory, over all the launches of one device.
class Writers : public device::Observer {
 public:
  // Without this, an allocation's elements are of its label's type, or else of four bytes.
  WriteRecord& watch(const device::Allocation& allocation, std::uint64_t elementSize);

  void attach(device::Launch& launch);

  // Null if it was neither watched nor written.
  const WriteRecord* of(const device::Allocation* allocation) const;

  bool follows(const device::LaunchShape& child) override;
  void onAccess(const device::Access& access) override;

 private:
  std::shared_ptr<std::deque<LaunchSites>> launches_ = std::make_shared<std::deque<LaunchSites>>();
  std::map<const device::Allocation*, WriteRecord> records_;
};

}  // namespace gridstride::cases
