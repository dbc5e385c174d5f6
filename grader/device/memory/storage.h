#pragma once

#include "device/memory/allocation.h"

namespace gridstride::device {

// The engine's direct view of an allocation. A position counts from the start of the storage, which
// for local memory holds one copy for each lane.
class Storage {
 public:
  explicit Storage(Allocation& allocation) : allocation_(allocation) {}

  std::byte* data() const { return allocation_.data_; }
  std::uint64_t laneStride() const { return allocation_.laneStride_; }

  // As DefinedBits has them.
  bool allDefined() const { return allocation_.defined_.all(); }
  bool isDefined(std::uint64_t position, std::uint64_t count) const {
    return allocation_.defined_.has(position, count);
  }
  void define(std::uint64_t position, std::uint64_t count) const {
    allocation_.defined_.set(position, count);
  }
  bool areSurelyDefined(std::span<const std::uint64_t> positions, unsigned count) const {
    return allocation_.defined_.surelyHas(positions, count);
  }
  void define(std::span<const std::uint64_t> positions, unsigned count) const {
    allocation_.defined_.set(positions, count);
  }
  std::uint64_t definedBits(std::uint64_t position, unsigned count) const {
    return allocation_.defined_.bitsAt(position, count);
  }

  // Makes a shared or local variable undefined again, for its next owner.
  void renew() const;
  // Makes a local variable count as freed until then.
  void retire() const { allocation_.freedAt_.emplace(); }

  // Records that those `bits` of the word at `position` are undefined.
  void markUndefined(std::uint64_t position, std::uint32_t bits, const Origin& origin) const;
  // Null if no kernel stored the undefined byte.
  const Origin* originAt(std::uint64_t position) const;

 private:
  Allocation& allocation_;
};

}  // namespace gridstride::device
