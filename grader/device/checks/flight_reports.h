#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "device/checks/landing.h"
#include "device/checks/race_wording.h"
#include "device/engine/mbarrier.h"

namespace gridstride::device {

// Makes the findings about asynchronous operations: one for two lines and an allocation.
class FlightReports {
 public:
  FlightReports(const LaunchShape& shape, std::deque<Finding>& findings)
      : shape_(shape), findings_(findings) {}

  // Whether those lines have a finding that no other would improve on.
  bool isSettled(const Site& one, const Site& other, const Allocation& allocation) const;

  // The lane's access may come before that part of an operation has ended.
  void addBeforeWait(const Access& access, int lane, std::uint64_t offset, const Landing& landing,
                     int part);
  // The same, where the lane reads what the operation was not yet meant to replace.
  void addOvertaken(const Access& access, int lane, std::uint64_t offset, const Landing& landing,
                    int part);
  // An operation may start before an ordinary access has been made.
  void addEarlyStart(const Access& access, std::uint64_t offset, const Race& race);
  // An operation reads what an ordinary store has written, with no proxy fence between them.
  void addUnfenced(const Access& access, std::uint64_t offset, const Race& race);
  // A block has ended without waiting for a copy out of its shared memory.
  void addAbandoned(const Landing& landing);
  void addUnseenInit(const MbarrierEvent& event, int lane, ThreadKey initialiser);

 private:
  // Of the races between two lines, a later one is shown only if it is higher here.
  enum class Clarity : std::uint8_t { None, OfUnsetBytes, InOneWarp, Plain };
  struct Report {
    Finding* finding = nullptr;
    Clarity clarity = Clarity::None;
    bool early = false;
  };
  using Key = std::tuple<std::uint32_t, std::uint32_t, Address>;

  // Null if there is a clearer one. The caller adds the message, the reason and the advice.
  Finding* findingFor(const Allocation& allocation, std::uint64_t offset, const Race& race,
                      bool early, bool unset);
  Finding sketch(const Allocation& allocation, std::uint64_t offset, const Racer& later,
                 const Racer& earlier) const;
  Message accessesOf(const Race& race, const char* deed, const char* otherDeed) const;
  ThreadId threadOf(ThreadKey thread) const;

  const LaunchShape& shape_;
  std::deque<Finding>& findings_;
  std::map<Key, Report> races_;
  std::set<const Site*> unfenced_, abandoned_;
  std::set<const Site*> unseen_;  // by the init's line
};

}  // namespace gridstride::device
