// Threads that exit while their block goes on to a barrier. Today's cards do not wait for them, so
// that alone is a caution. It is a `divergent-barrier` if they left a loop in which each thread
// fills its cell of shared memory, and the others use the cells that they no longer fill.

#include <bitset>
#include <set>
#include <unordered_map>

#include "base/target.h"
#include "device/checks/check.h"
#include "device/engine/warp.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

// How many barriers a block has passed, from 1.
using Phase = std::uint32_t;

// The latest write to a word.
struct Cell {
  Phase phase = 0;
  std::uint16_t thread = 0, site = 0;
};

// What a block's threads have done on one line.
struct LineHistory {
  Phase firstRead = 0, lastWrite = 0, writeBefore = 0;
};

struct BlockHistory {
  Phase phase = 1;
  std::unordered_map<const Allocation*, std::vector<Cell>> cells;
  std::vector<LineHistory> lines;  // by site

  std::bitset<kTarget.threadsPerBlock> exited;
  const Site* missed = nullptr;  // the first barrier that went on without them
  Phase missedIn = 0;
};

class EarlyExitCheck final : public Check {
 public:
  explicit EarlyExitCheck(const Context& context) : Check(context) {
    watchesAccesses = context.kernel.staticSharedBytes + shape().dynamicSharedBytes != 0;
  }

  void onAccess(const Access& access) override {
    if (access.allocation.kind() != MemoryKind::Shared || access.site.id > UINT16_MAX ||
        access.allocation.owner != access.warp.block) {
      return;
    }
    BlockHistory& block = historyOf(access.warp.block);
    if (block.lines.size() <= access.site.id) block.lines.resize(context_.sites.size());
    LineHistory& line = block.lines[access.site.id];
    if (access.kind != AccessKind::Read) return write(access, block, line);
    if (line.firstRead == 0) line.firstRead = block.phase;
    if (line.firstRead <= block.missedIn && !found_ && access.ordering != Ordering::Speculative) {
      readAgain(access, block);
    }
  }

  void onBarrier(std::uint64_t block, const Site& /*site*/) override { ++historyOf(block).phase; }

  void onBarrierAfterExit(const Block& block, const Group& waiting) override {
    BlockHistory& history = historyOf(block.rank);
    const Site& site = waiting.place().site();
    std::uint32_t gone = 0;
    for (const Warp& warp : block.warps) {
      forEachLane(~warp.alive, [&](int lane) {
        const std::uint32_t thread = warp.id.firstThread + lane;
        if (thread >= shape().block.count()) return;
        history.exited.set(thread);
        gone = thread;
      });
    }
    if (history.missed != nullptr) return;
    history.missed = &site;
    history.missedIn = history.phase;
    if (site.id == 0 || !cautioned_.insert(&site).second) return;
    const ThreadId thread = shape().threadOf(block.rank, gone);
    add({.code = Code::Caution,
         .message = msg("barrier.after-exit"),
         .where = site.where,
         .thread = thread,
         .details = {msg("barrier.exited",
                         {{"count", history.exited.count()}, {"thread", nameOf(thread, shape())}})},
         .advice = msg("barrier.advice.after-exit")});
  }

  void onBlockEnd(std::uint64_t block) override {
    blocks_.erase(block);
    current_ = nullptr;
  }

 private:
  BlockHistory& historyOf(std::uint64_t block) {
    if (current_ == nullptr || block != currentRank_) {
      current_ = &blocks_[block];
      currentRank_ = block;
    }
    return *current_;
  }

  // An atomic's word is no one thread's cell.
  static void write(const Access& access, BlockHistory& block, LineHistory& line) {
    if (access.kind == AccessKind::Atomic || access.soleLane() >= 0) return;
    if (line.lastWrite != block.phase)
      line.writeBefore = std::exchange(line.lastWrite, block.phase);
    std::vector<Cell>& cells = block.cells[&access.allocation];
    cells.resize(access.allocation.size() / 4 + 1);
    forEachLane(access.lanes, [&](int lane) {
      cells[access.offsets[lane] / 4] = {block.phase,
                                         static_cast<std::uint16_t>(access.warp.firstThread + lane),
                                         static_cast<std::uint16_t>(access.site.id)};
    });
  }

  // A cell is stale if the others have run its line again, and passed a barrier, since it was set.
  void readAgain(const Access& access, const BlockHistory& block) {
    const auto cells = block.cells.find(&access.allocation);
    if (cells == block.cells.end()) return;
    forEachLane(access.lanes, [&](int lane) {
      const Cell cell = cells->second[access.offsets[lane] / 4];
      if (found_ || cell.phase == 0 || !block.exited[cell.thread]) return;
      const LineHistory& line = block.lines[cell.site];
      const Phase refilled = line.lastWrite < block.phase ? line.lastWrite : line.writeBefore;
      if (refilled > cell.phase && refilled >= block.missedIn) report(access, lane, block, cell);
    });
  }

  void report(const Access& access, int lane, const BlockHistory& block, const Cell& cell) {
    found_ = true;
    const ThreadId owner = shape().threadOf(access.warp.block, cell.thread);
    const ThreadId reader =
        shape().threadOf(access.warp.block, access.warp.firstThread + access.laneOf(lane));
    add({.code = Code::DivergentBarrier,
         .message = msg("barrier.left-loop"),
         .where = block.missed->where,
         .thread = owner,
         .details = {msg("barrier.stale-cell",
                         {{"owner", nameOf(owner, shape())},
                          {"element", partOf(access.allocation, access.offsets[lane])},
                          {"reader", nameOf(reader, shape())}})},
         .advice = msg("barrier.advice.left-loop"),
         .related = {{access.site.where, msg("barrier.role.stale-read"), reader}}});
  }

  std::unordered_map<std::uint64_t, BlockHistory> blocks_;
  BlockHistory* current_ = nullptr;
  std::uint64_t currentRank_ = 0;
  std::set<const Site*> cautioned_;
  bool found_ = false;
};

const Registered<EarlyExitCheck> kEarlyExit("early-exit");

}  // namespace
}  // namespace gridstride::device
