#pragma once

#include <array>
#include <vector>

#include "cuda/libraries/operands.h"
#include "cuda/state.h"

namespace gridstride::cuda {

// Finds a library call's operands in device memory, and what is wrong with them. Like a kernel, the
// call goes on after most mistakes; one that a card would fault at sets State::fault.
class Placement {
 public:
  Placement(State& state, const Call& call, const library::Job& job)
      : state_(state), call_(call), job_(job) {}

  // False after a fault.
  bool place(library::Slot slot);
  void checkOverlaps();
  // Tells of the first element that nothing has written.
  void checkDefined(library::Slot slot);

  const PlacedOperand& operator[](library::Slot slot) const { return placed_[slot]; }

  Footprint footprint;
  std::vector<Finding> findings;

 private:
  bool place(const library::Operand& operand, std::uint64_t batch, bool writes,
             PlacedOperand& placed);
  bool readPointers(const library::Operand& operand, std::vector<std::uint64_t>& pointers);
  device::Allocation* allocationOf(const library::Operand& operand, std::uint64_t pointer,
                                   bool inList);
  bool keepsInside(const library::Operand& operand, bool writes, const PlacedOperand& placed);
  Finding overrun(const library::Operand& operand, bool writes, const device::Allocation& array,
                  std::int64_t offset);
  void checkDefined(const library::Operand& operand, const PlacedOperand& placed);
  void add(Finding finding);
  bool fault(Finding finding, Status status = Status::IllegalAddress);

  State& state_;
  const Call& call_;
  const library::Job& job_;
  std::array<PlacedOperand, library::kSlots> placed_;
};

// The most elements of an operand that the simulator works on. Throws Error at more.
void requireRoomForOperand(const State& state, const Call& call, double elements);

}  // namespace gridstride::cuda
