#pragma once

#include "sandbox/orders.h"
#include "sandbox/supervisor/child.h"

namespace gridstride::sandbox {

// Keeps the child's output and holds it to its limits until it ends, is stopped or loses its owner.
// `signals` is a signalfd for SIGCHLD and the signals that ask the supervisor to quit.
Report watch(Child& child, const Orders& orders, const Descriptor& signals,
             std::uint64_t scratchAtStart);

}  // namespace gridstride::sandbox
