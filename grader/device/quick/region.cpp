#include "device/quick/region.h"

#include <algorithm>
#include <bit>

#include "device/quick/attempt.h"

namespace gridstride::device::quick {

void Region::admit(Port& port) {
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
  if (!port.watched && std::ranges::count(unwatched, &port) == 0) unwatched.push_back(&port);
}

void Region::watchAllAndRetry() {
  for (Port* port : unwatched) port->watched = true;
  throw Setback::Retry;
}

}  // namespace gridstride::device::quick
