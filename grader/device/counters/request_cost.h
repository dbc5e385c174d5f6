#pragma once

#include "device/observer.h"

namespace gridstride::device {

// What one warp's access costs, and the least that an access to as many bytes could.
struct RequestCost {
  std::uint32_t actual = 0, ideal = 0;
};

// Of some requests of one kind.
struct RequestSums {
  std::uint64_t requests = 0, threads = 0, bytes = 0, actual = 0, ideal = 0;

  void add(unsigned lanes, unsigned bytesOfALane, RequestCost cost) {
    ++requests;
    threads += lanes;
    bytes += lanes * bytesOfALane;
    actual += cost.actual;
    ideal += cost.ideal;
  }
};

// In 32-byte sectors, for global memory.
RequestCost sectorsOf(const Access& access);

// In passes over the 32 banks, for shared memory.
RequestCost wavefrontsOf(const Access& access);

inline RequestCost costOf(const Access& access) {
  return access.allocation.kind() == MemoryKind::Shared ? wavefrontsOf(access) : sectorsOf(access);
}

}  // namespace gridstride::device
