#pragma once

#include <vector>

#include "device/quick/region.h"

namespace gridstride::device::quick {

// One warp's local variables that are not in registers. Each word is a plane, since lanes nearly
// always use the same one.
class LocalMemory {
 public:
  explicit LocalMemory(const std::vector<Local>& locals);

  void enter(std::size_t number, LaneMask lanes);
  void leave(std::size_t number, LaneMask lanes) { variables_[number].live &= ~lanes; }

  void load(const Port& port, const Spot& spot, Plane* out);
  void store(const Port& port, const Spot& spot, const Plane* registers);

 private:
  struct Variable {
    LaneMask live = 0;
    unsigned skew = 0;  // of its first byte in its word
    std::vector<Plane> words;
    std::vector<LaneMask> defined;  // by byte
  };

  template <class Each>
  void forEachPiece(const Port& port, const Spot& spot, Each each);

  std::vector<Variable> variables_;
};

}  // namespace gridstride::device::quick
