#pragma once

#include <deque>
#include <map>
#include <set>
#include <utility>

#include "device/checks/happens_before.h"
#include "device/launch.h"

namespace gridstride::device {

// The part of the race check that holds an access to another block's shared memory between that
// block's start and its end, whichever ran first here.
class RemoteAccesses {
 public:
  RemoteAccesses(const Launch& launch, HappensBefore& order, std::deque<Finding>& findings)
      : launch_(launch), order_(order), findings_(findings) {}

  void startBlock(std::uint64_t block) { running_[block]; }
  void note(const Access& access);     // any in shared memory
  void endBlock(std::uint64_t block);  // before the order forgets it

 private:
  struct Remote {
    ThreadKey thread = 0;
    Time time = 0;
    const Site* site = nullptr;
    const Allocation* allocation = nullptr;
    std::uint64_t offset = 0;
    AccessKind kind = AccessKind::Read;
    bool signal = false;  // an atomic, or a volatile store, for which the owner may wait
  };

  void reportEarly(const Remote& remote);
  void reportLate(const Remote& remote);
  Finding* add(Code code, const Remote& remote);

  const Launch& launch_;
  HappensBefore& order_;
  std::deque<Finding>& findings_;
  // For each block, every other warp's latest access to its memory, and its latest signal.
  std::map<std::uint64_t, std::map<std::pair<ThreadKey, bool>, Remote>> running_;
  std::set<std::pair<Code, const Site*>> reported_;
};

}  // namespace gridstride::device
