#include "device/quick/region.h"

#include <algorithm>
#include <bit>

#include "device/quick/attempt.h"

namespace gridstride::device::quick {

void Region::admit(Port& port) {
  const auto join = [&](std::vector<Port*>& ports) {
    if (std::ranges::count(ports, &port) == 0) ports.push_back(&port);
  };
  if (space != Space::Shared && port.kind == AccessKind::Read && !port.watched) {
    if (!port.code->rewritten) join(skimmers);
    return;
  }
  if (space == Space::Shared && port.code->transfer->copied != kNoReg) {
    port.watched = true;
    return;
  }
  // A watched write reaches `touched` too late for an unwatched one to find it there.
  const auto withPort = [&] {
    const bool apart = port.kind == AccessKind::Write && !port.watched;
    return kinds | 1U << (apart ? kKindsOfAccess : indexOf(port.kind));
  };
  if (space == Space::Shared && port.kind == AccessKind::Write) port.watched = true;
  if (!std::has_single_bit(withPort())) {
    port.watched = true;
    if (!unwatched.empty()) watchAllAndRetry();
  }
  kinds = withPort();
  if (!port.watched) join(unwatched);
  if (port.kind == AccessKind::Write) writes.add(port.storedValue);
  if (writes.overlap && !writes.areAlike()) watchAllAndRetry();
}

void Region::watchAllAndRetry() {
  for (Port* port : unwatched) port->watched = true;
  throw Setback::Retry;
}

// The reader is nearly always one that this warp has just run. If none is, it may be any.
void Region::watchReadersAndRetry(std::uint64_t line, ByteSet::Bits written, unsigned warp) {
  bool found = false;
  for (Port* port : skimmers) {
    if (port->region != this) continue;
    port->patterns[warp]->forEachRun(0, [&](int /*lane*/, unsigned count, std::int64_t offset) {
      ByteSet::forEachLine(port->lastOffset + offset, count * port->bytes,
                           [&](std::uint64_t number, ByteSet::Bits bits) {
                             if (number == line && (bits & written) != 0)
                               found = port->watched = true;
                           });
    });
  }
  for (Port* port : skimmers) port->watched = port->watched || !found;
  throw Setback::Retry;
}

}  // namespace gridstride::device::quick
