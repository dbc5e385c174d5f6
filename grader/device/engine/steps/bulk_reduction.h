#pragma once

#include <optional>

#include "device/memory/tensor_map.h"
#include "device/ops/operation.h"

namespace gridstride::device {

// What cp.reduce.async.bulk does with each element.
struct BulkReduction {
  ops::Combine combine = nullptr;  // null if the operation does not exist for the type
  unsigned width = 0;
  bool likeShared = false;  // it computes as an atomic in shared memory does
};

// A tensor's elements have the type that its map names.
BulkReduction reductionOf(const ptx::Instruction& instruction, const std::optional<TensorMap>& map);

}  // namespace gridstride::device
