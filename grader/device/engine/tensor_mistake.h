#pragma once

#include <cstdint>

#include "device/observer.h"

namespace gridstride::device {

// A broken rule of WMMA, mma, ldmatrix, stmatrix or wgmma.
struct TensorMistake {
  enum class Kind : std::uint8_t {
    MissingLanes,    // `value` is the lanes that are there, and the culprit is one that is not
    DifferentTiles,  // the culprit's address, stride or descriptor is not lane 0's
    WrongSpace,      // memory that the instruction cannot reach
    TileAddress,     // no multiple of `multiple` bytes
    TileStride,      // `value` is no multiple of `multiple` elements
    RowAddress,      // one that a lane gives to ldmatrix or stmatrix
    // The rest are wgmma's.
    MissingWarps,  // the culprit is a thread that is not there
    DifferentWarps,
    SumsUsed,  // for these two, `other` is the wgmma, and `value` whether it is in a group
    SumsOverwritten,
    FactorsOverwritten,  // before `other`
    NoFence,
  };

  Kind kind = Kind::MissingLanes;
  Culprit culprit{};
  const ptx::Instruction* instruction = nullptr;
  std::uint32_t value = 0, multiple = 0;
  Address address{};
  const Allocation* allocation = nullptr;  // the nearest to it, if any
  const Site* other = nullptr;
  bool tolerated = false;  // the card gives the right result even so
};

}  // namespace gridstride::device
