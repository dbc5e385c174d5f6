#include "cuda/calls/ownership.h"

#include <utility>

#include "cuda/checks/check.h"

namespace gridstride::cuda {

void queueOwnership(State& state, const Call& call, const device::Allocation& allocation) {
  Work work = Work::of(call);
  work.footprint[device::AccessKind::Write].add(rangeOf(allocation));
  state.notify(&Check::onQueue, call, work);
  state.schedule.enqueue(std::move(work), Engine::None, 0, state.now);
}

void release(State& state, const Call& call, AllocationRecord& record) {
  const std::uint64_t address = bitsOf(record.allocation->base());
  state.notify(&Check::onRelease, call, record);
  if (record.shared) state.channel.send(protocol::Unmap{address});
  state.device.memory().release(*record.allocation, call.where);
  (record.registered ? state.registeredBytes : state.allocatedBytes) -= record.allocation->size();
  if (Pool* pool = state.pools.find(record.pool)) pool->giveBack(record.allocation->size());
  state.liveRecords.erase(address);
  record.shared.reset();
  record.mirror = {};
}

}  // namespace gridstride::cuda
