#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "device/launch.h"

namespace gridstride::device {

// Counts the barriers, fences and launches of a tree of grids, in the order that they are run.
using Tick = std::uint64_t;

// A thread that launches a grid, and the ticks before which it is sure of others' accesses.
struct Launcher {
  const Site* site = nullptr;
  WarpId warp;
  int lane = 0;
  Tick ofThread = 0, ofWarp = 0, ofBlock = 0, ofAll = 0;
};

// How many pieces of work of each of a grid's streams have ended.
using StreamClock = std::map<std::uint64_t, std::uint32_t>;

// A launch by the host, or work that a kernel has queued: a launch, a copy or a fill.
struct Grid {
  const Kernel* kernel = nullptr;
  LaunchShape shape;
  std::vector<std::vector<std::byte>> arguments;
  std::string_view call;  // "cudaMemcpyAsync", if the kernel is the runtime's own

  Grid* parent = nullptr;
  Launcher launcher;
  bool tail = false;         // it waits for its parent, and for all else that that has launched
  std::uint64_t stream = 0;  // among its parent's
  StreamClock after;         // what it waits for; its own stream's entry is its place there

  std::vector<Grid*> children;   // in the order that they run, once it has run itself
  std::size_t started = 0;       // of them
  bool pending = false;          // it counts against the limit on launches
  bool surelyPending = false;    // whatever the timing
  bool complete = false;         // it has run, and so has all that came of it
  std::uint64_t chainSteps = 0;  // of one block of it and of each of its ancestors
  Tick heard = 0;  // atomics have told it, or its children, of all accesses before this
  mutable const Grid* completeAncestor = nullptr;  // a short cut; see outermostComplete

  ThreadId launchingThread() const {
    return parent->shape.threadOf(launcher.warp.block, launcher.warp.firstThread + launcher.lane);
  }
  Message name() const;  // "child<<<4, 256>>>", or the call
};

// The last of a complete grid and its ancestors that is complete.
const Grid& outermostComplete(const Grid& grid);

}  // namespace gridstride::device
