#pragma once

#include "device/engine/steps/async_operation.h"

namespace gridstride::device {

// Counts an operation's bytes at the mbarrier at that address, once its accesses have been sent.
void completeBytes(Cursor& cursor, int lane, Address barrier, std::uint64_t bytes);

// cp.async.mbarrier.arrive
void decodeArrivalOfCopies(Decoder& decoder, const ptx::Instruction& instruction);

}  // namespace gridstride::device
