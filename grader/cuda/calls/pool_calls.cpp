// Memory pools, and the one that graphs allocate from.
#include "cuda/calls/request.h"

namespace gridstride::cuda {
namespace {

constexpr std::size_t kMostPools = 1 << 10;

Status createPool(State& state, Request<protocol::PoolCreate>& request) {
  Pools& pools = state.pools;
  if (pools.byHandle.size() > kMostPools) {
    state.exceed(kMostPools, "memory pools", request.call.where);
  }
  request.reply.value = protocol::kDefaultPool + ++pools.made;
  pools.byHandle[request.reply.value].mostBytes = request.mostBytes;
  return Status::Success;
}

// What was allocated from it stays until it is freed.
Status destroyPool(State& state, Request<protocol::PoolDestroy>& request) {
  if (request.pool <= protocol::kDefaultPool ||
      state.poolOf(request.pool, request.call) == nullptr) {
    return Status::InvalidValue;
  }
  state.pools.byHandle.erase(request.pool);
  if (state.pools.current == request.pool) state.pools.current = protocol::kDefaultPool;
  return Status::Success;
}

Status choosePool(State& state, Request<protocol::CurrentPool>& request) {
  if (request.pool != 0) {
    if (state.poolOf(request.pool, request.call) == nullptr) return Status::InvalidValue;
    state.pools.current = request.pool;
  }
  request.reply.value = state.pools.current;
  return Status::Success;
}

Status trimPool(State& state, Request<protocol::PoolTrim>& request) {
  Pool* pool = state.poolOf(request.pool, request.call);
  if (pool == nullptr) return Status::InvalidValue;
  pool->trimTo(request.keptBytes);
  return Status::Success;
}

Status accessPoolValue(State& state, Request<protocol::PoolValue>& request) {
  using enum protocol::PoolAttribute;
  Pool* pool = state.poolOf(request.pool, request.call);
  if (pool == nullptr) return Status::InvalidValue;
  // Graphs count all that they have reserved as used.
  std::uint64_t& used = request.pool == protocol::kGraphPool ? pool->reserved : pool->used;
  const std::array values = {
      &pool->reuse[0], &pool->reuse[1],     &pool->reuse[2], &pool->threshold,
      &pool->reserved, &pool->reservedHigh, &used,           &pool->usedHigh};
  std::uint64_t& value = *values[static_cast<std::size_t>(request.attribute) - 1];
  request.reply.value = value;
  if (request.sets == 0) return Status::Success;
  if (request.attribute <= Threshold) {
    value = request.value;
  } else if (request.value == 0 &&
             (request.attribute == ReservedHigh || request.attribute == UsedHigh)) {
    value = request.attribute == UsedHigh ? used : pool->reserved;
  } else {
    return Status::InvalidValue;
  }
  return Status::Success;
}

const Handlers kPoolCalls{{createPool, CallKind::Other},
                          {destroyPool, CallKind::Other},
                          {choosePool, CallKind::Other},
                          {trimPool, CallKind::Other},
                          {accessPoolValue, CallKind::Other}};

}  // namespace
}  // namespace gridstride::cuda
