#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "device/memory/allocation.h"
#include "device/memory/byte_set.h"
#include "device/ops/operation.h"

namespace gridstride::device {

using ops::forEachLane;
using ops::kWarpSize;
using ops::LaneMask;
using ops::Plane;

inline constexpr LaneMask kAllLanes = ~LaneMask{0};

constexpr LaneMask laneBit(int lane) { return LaneMask{1} << lane; }

// Which warp of a launch. Blocks, and threads within a block, are ranked with x varying fastest.
struct WarpId {
  std::uint64_t block = 0;
  std::uint32_t firstThread = 0;  // lane 0's rank in the block
};

enum class AccessKind : std::uint8_t { Read, Write, Atomic };

// How an access takes part in synchronisation.
enum class Ordering : std::uint8_t {
  // A load that the source may not make at all: the optimiser moves a load from a fixed address of
  // shared memory out of its branch, since it cannot fault.
  Speculative,
  Plain,
  Volatile,
  Relaxed,  // atomics, and ld or st with .relaxed or .acquire
  Release,  // .release or .acq_rel
};

constexpr bool isAtomic(Ordering o) { return o == Ordering::Relaxed || o == Ordering::Release; }

// What the code round an access shows it to be for.
enum class Intent : std::uint8_t {
  Unknown,
  Test,   // a read that decides only branches; a plain one, only an atomic and whether it is made
  Wait,   // a volatile read that decides when its loop ends
  Count,  // an atomic that adds to a counter
  Swap,   // an exchange, or a compare-and-swap
};

// The groups that an asynchronous operation is waited for in.
enum class Queue : std::uint8_t {
  None,      // it ends at an mbarrier
  Copy,      // cp.async
  Bulk,      // a bulk copy to global memory
  Multiply,  // wgmma; a wait by one warp holds for its warpgroup
};

// An operation whose accesses may be made at any time between its issue and its wait.
struct Flight {
  std::uint64_t number = 0;
  Queue queue = Queue::None;
  // Unless it is negative, this one lane makes all of it, and the "lanes" of its accesses are only
  // the pieces of its ranges.
  int lane = -1;
};

struct GroupWait {
  Queue queue = Queue::None;
  std::uint32_t newest = 0;  // so many groups stay in flight
  bool readsOnly = false;
  const Site* site = nullptr;
};

// Which of a card's units an access goes through.
enum class Path : std::uint8_t { Memory, Texture, Surface };

struct Terms {
  Intent intent = Intent::Unknown;
  bool acquires = false;                          // .acquire or .acq_rel
  bool blockScope = false;                        // .cta
  const ptx::Instruction* instruction = nullptr;  // tells one load of a line from another
  const Flight* flight = nullptr;
  Path path = Path::Memory;
};

// Lanes of one warp reach into one allocation. It is sent before memory changes. An instruction
// whose lanes reach several allocations sends one for each. None is sent for local memory or for
// parameters, which no two threads share.
struct Access {
  WarpId warp;
  const Site& site;
  const Allocation& allocation;  // a shared one is reused by later blocks
  AccessKind kind;
  Ordering ordering;
  std::uint32_t bytes;  // for each lane
  LaneMask lanes;
  const std::uint64_t* offsets;  // 32 of them, from the allocation's base
  const Plane* const* values;    // what a write stores: a plane for each 4 bytes
  bool consecutive;              // all 32 lanes, each `bytes` after the one before
  bool continued;                // the same instruction has just sent one for another allocation
  Terms terms;

  int soleLane() const { return terms.flight != nullptr ? terms.flight->lane : -1; }
  // The lane whose thread reaches offsets[piece].
  int laneOf(int piece) const { return soleLane() < 0 ? piece : soleLane(); }
};

// All the bytes of one allocation in global or constant memory that a launch reached in one way.
struct Reached {
  Allocation* allocation = nullptr;
  AccessKind kind = AccessKind::Read;
  const Site* first = nullptr;
  ByteSet bytes;
};

// One thread's access that is not carried out.
struct BadAccess {
  enum class Reason : std::uint8_t { Outside, Misaligned, Freed, Unmapped, ReadOnly };
  WarpId warp;
  int lane;
  const Site& site;
  Reason reason;
  const Allocation* allocation;  // null if Unmapped
  Address address;
  AccessKind kind;
  std::uint32_t bytes;
  const ptx::Function* function = nullptr;  // these two are null for an access by printf
  const ptx::Instruction* instruction = nullptr;
};

// What a step counts as.
enum class Category : std::uint8_t {
  Glue,  // a further step of the same instruction, or a jump that the decoder added
  Other,
  Arithmetic,
  Branch,
  Shuffle,
};

// The factors that a tensor core is given. Half includes bfloat16.
enum class TensorInput : std::uint8_t { Half, Tf32, Fp8, Int8, Bit, Double };

// How often the steps of one site have run. A step runs for the threads that its guard lets
// through.
struct StepCounts {
  struct Runs {
    std::uint64_t warps = 0, threads = 0;
  };
  std::array<Runs, static_cast<std::size_t>(Category::Shuffle) + 1> runs;  // by category
  std::uint64_t flops = 0, flopInstructions = 0, shuffles = 0, divergentBranches = 0;
  // Operations go by TensorInput: those of WMMA and mma, and those of wgmma.
  using TensorSums = std::array<std::uint64_t, static_cast<std::size_t>(TensorInput::Double) + 1>;
  TensorSums tensorOperations{}, warpgroupOperations{};
  std::uint64_t tensorInstructions = 0, warpgroupSharedBytes = 0;
};

// What an undefined value went on to decide.
enum class Use : std::uint8_t { Branch, Address, Result, Atomic, Printed };

// What ends a launch at once, besides a bad address.
enum class Fault : std::uint8_t {
  Assertion,
  Trap,
  GridSync,
  StackOverflow,
  AllocaOverflow,
  BadCall,
  BadJump
};

// What is legal, and very likely not meant.
enum class Hazard : std::uint8_t { ActiveMask, SecondDynamicArray, PrintfLength };

enum class ClusterMistake : std::uint8_t {
  ArrivesTwice,
  WaitsUnarrived,
  NoSuchBlock,
  MapsOtherMemory
};

using WarpMask = std::uint32_t;  // a bit for each warp of a block

struct Culprit {
  const Site* site;
  ThreadId thread;
};

struct BadTexel;
struct TexelCost;
struct Block;
struct Cluster;
struct LaunchShape;
struct Group;
struct Mbarrier;
struct MbarrierEvent;
struct Misuse;
struct TensorMistake;

// Watches a launch, a warp at a time. What an event refers to lasts only for the call.
class Observer {
 public:
  virtual ~Observer() = default;

  // This event is so frequent that it is not sent to those who do not want it.
  bool watchesAccesses = true;
  virtual void onAccess(const Access& /*access*/) {}

  // A quick run sends no event but this. It is made only if every observer accepts an empty summary
  // beforehand, and kept only if they all accept the real one.
  virtual bool acceptsSummary(std::span<const Reached> /*reached*/) const { return false; }
  virtual void onSummary(std::span<const Reached> /*reached*/) {}

  // A grid that a kernel has launched is about to run. True to hear its events too.
  virtual bool follows(const LaunchShape& /*child*/) { return false; }

  virtual void onBlockStart(std::uint64_t /*block*/) {}
  virtual void onBlockEnd(std::uint64_t /*block*/) {}
  // Steps are too many to send one by one. A launch that counts ends with their sums, by site.
  virtual void onSteps(std::span<const StepCounts> /*counts*/) {}
  virtual void onLaunchEnd() {}  // however it ends
  // The block's threads have all reached a barrier, and go on.
  virtual void onBarrier(std::uint64_t /*block*/, const Site& /*site*/) {}
  // The same for only these warps, with those that have arrived at that number since it last
  // opened.
  virtual void onPartialBarrier(std::uint64_t block, const Site& site, unsigned /*number*/,
                                WarpMask /*warps*/) {
    onBarrier(block, site);
  }
  virtual void onArrive(WarpId /*warp*/, unsigned /*number*/) {}
  virtual void onWarpSync(WarpId /*warp*/, LaneMask /*lanes*/) {}
  virtual void onFence(WarpId /*warp*/, LaneMask /*lanes*/, bool /*blockOnly*/) {}
  // They wait for the kernel before theirs in its stream, which this launch may have overlapped.
  virtual void onDependencyWait(WarpId /*warp*/, LaneMask /*lanes*/) {}

  // A cluster's barrier. It opens once all live threads have arrived, and a warp then passes it at
  // its wait. For a block whose threads do nothing in between, onBarrier follows.
  virtual void onClusterArrive(WarpId /*warp*/, LaneMask /*lanes*/, bool /*releases*/) {}
  virtual void onClusterBarrier(std::uint64_t /*firstBlock*/) {}
  virtual void onClusterWait(WarpId /*warp*/) {}
  virtual void onClusterMistake(const Culprit& /*culprit*/, ClusterMistake /*mistake*/,
                                unsigned /*rank*/) {}

  // Asynchronous operations, whose accesses are sent at their issue.
  virtual void onCommit(WarpId /*warp*/, LaneMask /*lanes*/, Queue /*queue*/) {}
  virtual void onAwait(WarpId /*warp*/, LaneMask /*lanes*/, const GroupWait& /*wait*/) {}
  virtual void onProxyFence(WarpId /*warp*/) {}
  virtual void onMbarrier(const MbarrierEvent& /*event*/) {}
  virtual void onMisuse(const Misuse& /*misuse*/) {}
  // Some of its threads sleep at mbarriers, and none can wake them. It ends the launch.
  virtual void onHang(const Cluster& /*cluster*/) {}

  virtual void onTexelCost(const Site& /*site*/, const TexelCost& /*cost*/) {}  // if it counts
  virtual void onBadTexel(const BadTexel& /*access*/) {}

  virtual void onBadAccess(const BadAccess& /*access*/) {}
  // `freed` is null unless the pointer is one that was freed before.
  virtual void onBadFree(const Culprit& /*culprit*/, const Allocation* /*freed*/) {}
  // By a kernel; or shared memory, when a cluster of several blocks ends.
  virtual void onFree(const Allocation& /*allocation*/) {}
  virtual void onHeapExhausted(const Site& /*site*/, std::uint64_t /*bytes*/) {}
  virtual void onHazard(const Site& /*site*/, Hazard /*hazard*/, std::string_view /*name*/) {}
  virtual void onUndefinedUse(const Origin& /*origin*/, const Site& /*site*/, Use /*use*/) {}
  // The block's live threads all wait, and not for one another. They are then let go.
  virtual void onDeadlock(const Block& /*block*/) {}
  // A barrier is about to complete without the threads that have exited.
  virtual void onBarrierAfterExit(const Block& /*block*/, const Group& /*waiting*/) {}
  virtual void onLaneOutsideMask(const Culprit& /*culprit*/, int /*lane*/, LaneMask /*mask*/) {}
  virtual void onTensorMistake(const TensorMistake& /*mistake*/) {}
  // These three end the launch. `looping` is at the outermost loop that still turns, if one does.
  virtual void onFault(const Culprit& /*culprit*/, Fault /*fault*/, std::string_view /*text*/) {}
  virtual void onLocalMemoryExceeded(const Site& /*site*/, const Label& /*largest*/,
                                     std::uint64_t /*bytes*/) {}
  virtual void onTimeout(const Culprit* /*looping*/, std::uint64_t /*steps*/,
                         std::uint64_t /*blocksDone*/) {}
};

}  // namespace gridstride::device
