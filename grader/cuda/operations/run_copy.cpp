// Moves the bytes of copies and fills.
#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "cuda/operations/steps.h"

namespace gridstride::cuda {
namespace {

using device::AccessKind;

// A copy is charged to the budget as one warp instruction for this many bytes, and for each row.
constexpr std::uint64_t kBytesPerCharge = 64, kRowCharge = 100;

RangeSet rowsOf(const Side& side, std::uint64_t width, std::uint64_t height) {
  RangeSet rows;
  for (std::uint64_t row = 0; !side.pageable() && row < height; ++row) {
    const std::uint64_t first = side.address + row * side.pitch;
    rows.add(Range{first, first + width});
  }
  return rows;
}

std::uint64_t withinRoom(const Side& side, std::uint64_t at, std::uint64_t count) {
  return at < side.room ? std::min(count, side.room - at) : 0;
}

// Of a side in the worker. What lies past the end of its object reads as zeros, and is not written.
bool readSide(State& state, const Side& side, std::uint64_t at, std::span<std::byte> bytes) {
  const std::uint64_t own = withinRoom(side, at, bytes.size());
  std::ranges::fill(bytes.subspan(own), std::byte{});
  return state.channel.read(side.address + at, bytes.first(own));
}

bool writeSide(State& state, const Side& side, std::uint64_t at, std::span<const std::byte> bytes) {
  return state.channel.write(side.address + at, bytes.first(withinRoom(side, at, bytes.size())));
}

// Gives the side whose host memory turned out not to be there, if any.
const Side* moveRow(State& state, const Copy& copy, std::uint64_t row, std::uint64_t count) {
  const Side &to = copy.to, &from = copy.from;
  const std::uint64_t toAt = row * to.pitch, fromAt = row * from.pitch;
  if (!to.inWorker() && !from.inWorker()) {
    to.allocation->copy(to.offset() + toAt, *from.allocation, from.offset() + fromAt, count);
    return nullptr;
  }
  if (!from.inWorker()) {
    const auto bytes = from.allocation->bytes().subspan(from.offset() + fromAt, count);
    return writeSide(state, to, toAt, bytes) ? nullptr : &to;
  }
  if (!to.inWorker()) {
    const auto bytes = to.allocation->overwrite(to.offset() + toAt, count);
    return readSide(state, from, fromAt, bytes) ? nullptr : &from;
  }
  std::vector<std::byte> staged;
  for (std::uint64_t done = 0; done < count; done += staged.size()) {
    staged.resize(std::min<std::uint64_t>(count - done, protocol::kMaxPayload));
    if (!readSide(state, from, fromAt + done, staged)) return &from;
    if (!writeSide(state, to, toAt + done, staged)) return &to;
  }
  return nullptr;
}

void fillElements(device::Allocation& memory, std::uint64_t offset, std::uint64_t size,
                  const Fill& fill) {
  if (fill.elementSize == 1 || fill.value == 0) {
    return memory.fill(offset, size, static_cast<std::byte>(fill.value));
  }
  const std::span<std::byte> bytes = memory.overwrite(offset, size);
  for (std::uint64_t i = 0; i < size; ++i) {
    bytes[i] = static_cast<std::byte>(fill.value >> (8 * (i % fill.elementSize)));
  }
}

}  // namespace

Verdict run(State& state, Call& call, const Copy& copy, Work& work) {
  const Side &to = copy.to, &from = copy.from;
  const bool oneRow = to.pitch == copy.width && from.pitch == copy.width;
  const std::uint64_t height = oneRow ? 1 : copy.height;
  std::uint64_t width = oneRow ? to.extent : copy.width;
  // Between two pageable sides no allocation bounds the size, so stop where either is known to end.
  if (to.pageable() && from.pageable()) width = std::min({width, to.room, from.room});
  state.charge(width / kBytesPerCharge * height, call.where);
  for (std::uint64_t row = 0; row < height; ++row) {
    state.charge(kRowCharge, call.where);
    if (const Side* failed = moveRow(state, copy, row, width)) return unmapped(call, *failed);
  }
  work.footprint[AccessKind::Write] = rowsOf(to, width, height);
  work.footprint[AccessKind::Read] = rowsOf(from, width, height);
  work.watched = work.footprint.reachesHost();
  return {};
}

Verdict run(State& state, Call& call, const Fill& fill, Work& work) {
  device::Allocation& memory = *fill.to.allocation;
  state.charge(fill.width * fill.height / kBytesPerCharge / 4 + fill.height, call.where);
  work.footprint[AccessKind::Write] = rowsOf(fill.to, fill.width, fill.height);
  work.watched = work.footprint.reachesHost();
  for (const Range& row : work.footprint[AccessKind::Write].ranges()) {
    const std::uint64_t offset = device::Address{row.begin} - memory.base();
    const std::uint64_t size = row.end - row.begin;
    fillElements(memory, offset, size, fill);
    if (fill.to.registered) state.channel.write(row.begin, memory.bytes().subspan(offset, size));
  }
  return {};
}

}  // namespace gridstride::cuda
