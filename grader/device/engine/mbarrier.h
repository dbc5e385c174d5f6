#pragma once

#include <cstdint>

#include "device/observer.h"

// What observers are told of mbarriers, and of mistakes with them and with asynchronous copies.
namespace gridstride::device {

// A barrier object in a block's shared memory. A phase completes when no arrival and no byte is
// pending. Copies are made as they are issued, so their bytes count at once.
struct Mbarrier {
  enum class State : std::uint8_t { Unset, Live, Invalidated };

  // As a card keeps it in memory.
  std::uint64_t word() const;

  Block* block = nullptr;
  Allocation* allocation = nullptr;
  std::uint64_t offset = 0;
  State state = State::Unset;
  const Site* initSite = nullptr;

  std::uint32_t phase = 0;  // how many have completed
  std::uint32_t expected = 0, pending = 0;
  std::int64_t bytesExpected = 0, bytesArrived = 0;  // in this phase
  bool hasSleepers = false;
  // Copies take time. So a phase that has waited for some still looks incomplete, until one test
  // has failed on it: a thread that does not test again, or names the phase before, goes on early.
  bool awaitsCopies = false, looksIncomplete = false;
};

struct MbarrierEvent {
  enum class Kind : std::uint8_t {
    Init,
    Use,  // that orders nothing
    Arrive,
    CopiesArrive,      // the phase waits for all that the lanes have copied with cp.async
    OperationArrives,  // and for the operation whose accesses have just been sent
    Complete,          // the phase has, after the event before
    Pass,              // the lanes have seen that the latest phase is complete
  };

  Kind kind;
  const Mbarrier& barrier;
  WarpId warp;
  LaneMask lanes;
  const Site& site;
};

struct Misuse {
  enum class Kind : std::uint8_t {
    UnsetBarrier,
    InvalidatedBarrier,
    OverwrittenBarrier,
    OthersBarrier,    // an operation that only the barrier's own block may make
    ArrivalCount,     // `given` to an init
    TooManyArrivals,  // `given`, where only `allowed` are pending
    NotShared,
    NotGlobal,
    BulkSize,    // `given` bytes
    SourceSize,  // `given` bytes, in a copy of `allowed`
    TileAlignment,
    MapAlignment,
    MapPlace,
    NotAMap,
    MapRank,          // `given` coordinates, where it has `allowed` dimensions
    InnerCoordinate,  // `given`, which is no multiple of `allowed`
    NegativeStore,    // at `given`
    ReductionType,
  };

  Kind kind;
  Culprit culprit{};
  const Allocation* allocation = nullptr;  // the memory that it is about, if any
  std::uint64_t offset = 0;
  std::int64_t given = 0, allowed = 0;
};

}  // namespace gridstride::device
