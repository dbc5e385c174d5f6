#include "device/engine/steps/system_call.h"

#include <cstring>

#include "device/memory/storage.h"

namespace gridstride::device {

std::vector<SystemFunction>& SystemFunctions::all() {
  static std::vector<SystemFunction> functions;
  return functions;
}

std::uint64_t Caller::argument(std::size_t k) const {
  const Planes planes = arguments[k];
  return planes.count > 1 ? cursor.registers.wide(planes.first, lane)
                          : cursor.registers[planes.first].lane[lane];
}

std::uint64_t Caller::stream(std::size_t k) const {
  constexpr std::uint64_t kPerThreadHandle = 2;
  return perThread && argument(k) == 0 ? kPerThreadHandle : argument(k);
}

std::optional<std::uint64_t> Caller::read(Address address, unsigned bytes) const {
  Allocation* allocation = cursor.execution.allocationAt(cursor.block, address);
  if (allocation == nullptr || allocation->freedAt() || !allocation->contains(address, bytes)) {
    return std::nullopt;
  }
  const Storage storage(*allocation);
  const std::uint64_t position = address - allocation->base() + lane * storage.laneStride();
  if (const Origin* origin = storage.originAt(position);
      origin != nullptr && allocation->firstUndefined(position, bytes)) {
    cursor.use(step, *origin, Use::Printed);
  }
  std::uint64_t value = 0;
  std::memcpy(&value, storage.data() + position, bytes);
  return value;
}

void Caller::write(Address address, std::uint64_t value, unsigned bytes) const {
  Allocation* allocation = cursor.execution.allocationAt(cursor.block, address);
  if (allocation == nullptr || allocation->freedAt() || !allocation->contains(address, bytes)) {
    return refuse(address, AccessKind::Write);
  }
  const Storage storage(*allocation);
  const std::uint64_t position = address - allocation->base() + lane * storage.laneStride();
  std::memcpy(storage.data() + position, &value, bytes);
  storage.define(position, bytes);
  allocation->noteChange();
  ++cursor.execution.changes;
}

std::string Caller::text(std::uint64_t address, std::size_t most) const {
  std::string text;
  for (Address at{address}; text.size() < most; at = at + 1) {
    const auto letter = read(at, 1);
    if (!letter) refuse(at, AccessKind::Read);
    if (letter.value_or(0) == 0) break;
    text += static_cast<char>(*letter);
  }
  return text;
}

void Caller::refuse(Address address, AccessKind kind) const {
  const Allocation* near = cursor.execution.allocationAt(cursor.block, address);
  using enum BadAccess::Reason;
  const auto reason = near == nullptr ? Unmapped : near->freedAt() ? Freed : Outside;
  cursor.execution.notify(
      &Observer::onBadAccess,
      BadAccess{cursor.warp.id, lane, cursor.siteOf(step), reason, near, address, kind, 1});
}

}  // namespace gridstride::device
