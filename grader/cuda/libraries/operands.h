#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cuda/protocol/library.h"
#include "cuda/streams/ranges.h"
#include "device/memory/allocation.h"

// Where the elements of a library call's operands lie.
namespace gridstride::cuda {

// These three are reals, since the program's sizes may be anything.
double elementsOf(const library::Operand& operand);  // of one member of the batch
double runCountOf(const library::Operand& operand);  // at most
double reachOf(const library::Operand& operand);     // in bytes from its address, at most

// Bytes that follow one another both in memory and in the array that the numerics get.
struct OperandRun {
  std::int64_t offset;  // from the operand's address
  std::uint64_t bytes, position;
};

// Of an operand whose count and reach are in bounds.
std::vector<OperandRun> runsOf(const library::Operand& operand);

// An operand in device memory.
struct PlacedOperand {
  struct Member {
    device::Allocation* allocation;
    std::int64_t offset;

    bool operator==(const Member&) const = default;
  };
  using Visit = std::function<void(device::Allocation& allocation, std::uint64_t offset,
                                   std::uint64_t bytes, std::uint64_t position)>;

  std::vector<Member> members;  // none if the call does not touch it
  std::vector<OperandRun> runs;
  std::uint64_t denseBytes = 0;  // of a member, with all that is not stored
  RangeSet touched;
  bool overlapsItself = false;

  // Of what lies inside a live allocation.
  void forEachRun(std::size_t member, const Visit& visit) const;
  void findTouched();

  // What lies outside reads as zeros, and is not written. `room` may go unused.
  std::span<const std::byte> gather(std::size_t member, std::vector<std::byte>& room) const;
  void scatter(std::size_t member, std::span<const std::byte> dense) const;
};

}  // namespace gridstride::cuda
