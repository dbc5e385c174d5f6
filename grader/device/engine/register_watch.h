#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "device/engine/execution.h"

namespace gridstride::device {

// Follows one warp's values while wgmma may be reading or writing them.
//
// -G copies the operands in and out round each asm statement, so a copy touches nothing. Sums are
// touched when they are computed with, sent out of the thread, or overwritten, and A when the last
// variable that holds it gets another value. An optimised build has no variables, and may have
// moved a correct use, so it is not watched.
class RegisterWatch {
 public:
  // Before each step that is run.
  void follow(Cursor& cursor, LaneMask active);

  void fence() { fencedUpTo_ = ++values_; }
  // The warp's product of that number starts. `a` is empty if it lies in shared memory.
  void start(Cursor& cursor, std::uint64_t product, std::span<const Reg> a,
             std::span<const Reg> sums, bool adds);
  void commit(Cursor& cursor);
  // Those up to that number have been waited for.
  void land(Cursor& cursor, std::uint64_t product);

 private:
  // What a plane or a word of local memory holds. Copies keep it.
  struct Tag {
    std::uint64_t value = 0;    // rises with each that is made
    std::uint64_t product = 0;  // whose result it is
  };
  // A register of A, and the variables that held it when its product started.
  struct Factor {
    std::uint64_t product = 0, value = 0;
    std::vector<const Tag*> homes;
    const Frame* frame = nullptr;  // the outermost that has one of those
  };
  struct Started {
    const Site* site;
    const ptx::Instruction* instruction;
  };

  std::vector<Tag>& tagsOf(const Frame& frame);
  bool isInFlight(const Tag& tag) const { return tag.product > landed_; }
  Tag copyOf(const Tag& tag);
  void pass(const Frame& to, const std::vector<Planes>& targets, const Frame& from,
            const std::vector<Planes>& sources);
  void compute(Cursor& cursor, const meaning::Compute& computation);
  void transfer(Cursor& cursor, const meaning::Transfer& transfer, int lane);
  void leave(const Frame& frame);
  void hold(const Frame& frame, std::uint64_t product, std::uint64_t value);
  void reportSums(Cursor& cursor, const Tag& tag, bool overwritten) const;
  void reportLostFactors(Cursor& cursor, std::uint64_t after, std::uint64_t upTo);

  std::unordered_map<const Frame*, std::vector<Tag>> planes_;
  const Frame* latestFrame_ = nullptr;
  std::vector<Tag>* latestPlanes_ = nullptr;
  std::unordered_map<std::uint64_t, Tag> words_;  // by a quarter of the address
  std::vector<Factor> factors_;
  std::deque<Started> started_;  // since landed_
  std::uint64_t values_ = 0, fencedUpTo_ = 0, committed_ = 0, landed_ = 0;
};

}  // namespace gridstride::device
