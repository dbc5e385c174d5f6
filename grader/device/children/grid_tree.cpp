#include "device/children/grid_tree.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/causes.h"
#include "base/error.h"
#include "device/timing/time_model.h"

namespace gridstride::device {
namespace {

// Once a launch has failed for the limit, only so many more are made. Otherwise a recursion that
// branches and has no end would never run out of grids.
constexpr std::size_t kGridsAfterOverflow = 20'000;

void addLines(std::vector<LineCounters>& all, const std::vector<LineCounters>& more) {
  const auto placeOf = [](const LineCounters& it) {
    return std::tie(it.where.file, it.where.line);
  };
  for (const LineCounters& line : more) {
    const auto known = std::ranges::lower_bound(all, placeOf(line), {}, placeOf);
    if (known == all.end() || known->where != line.where) {
      all.insert(known, line);
      continue;
    }
    known->counters += line.counters;
    if (known->globalStride == 0) known->globalStride = line.globalStride;
    if (known->sharedStride == 0) known->sharedStride = line.sharedStride;
  }
}

const ChildTerms& termsIn(const Launch& launch) {
  if (launch.childTerms == nullptr) throw Error("this launch cannot call the device's runtime");
  return *launch.childTerms;
}

}  // namespace

GridTree::GridTree(Machine machine, const Kernel& kernel, const Launch& launch)
    : machine_(std::move(machine)),
      launch_(launch),
      terms_(termsIn(launch)),
      grids_{{.kernel = &kernel, .shape = launch.shape, .arguments = launch.arguments}},
      pointers_(*kernel.program, all_.findings) {}

LaunchResult GridTree::run() {
  Grid* grid = &grids_.front();
  runGrid(*grid);
  while (grid != nullptr && all_.outcome == Outcome::Completed) {
    if (grid->started < grid->children.size()) {
      Grid* child = grid->children[grid->started++];
      if (child->tail) release(*grid);
      grid = child;
      runGrid(*grid);
      continue;
    }
    grid->complete = true;
    release(*grid);
    if (grid->parent != nullptr) grid->parent->heard = std::max(grid->parent->heard, grid->heard);
    grid = grid->parent;
  }
  std::ranges::move(all_.cautions, std::back_inserter(all_.findings));
  all_.findings = firstCauses(std::move(all_.findings), Scope::Launch);
  all_.cautions = takeCautions(all_.findings);
  return std::move(all_);
}

Launch GridTree::launchOf(Grid& grid) {
  Launch launch = launch_;
  launch.tree = this;
  launch.arguments = std::move(grid.arguments);
  launch.budget = launch_.budget - all_.warpInstructions;
  if (grid.parent != nullptr) {
    launch.shape = grid.shape;
    launch.where = grid.launcher.site->where;
    launch.cooperative = false;
    launch.stack = nullptr;
    launch.count = launch.count && grid.call.empty();
    std::erase_if(launch.observers, [&](Observer* it) { return !it->follows(grid.shape); });
    if (launch.progress) {
      launch.progress = [this](std::uint64_t) { launch_.progress(launch_.shape.grid.count()); };
    }
  }
  launch.observers.insert(launch.observers.end(), {&races_, &pointers_});
  return launch;
}

void GridTree::runGrid(Grid& grid) {
  const std::uint64_t before = grid.parent != nullptr ? grid.parent->chainSteps : 0;
  const bool spent = all_.warpInstructions >= launch_.budget || before > launch_.blockBudget;
  if (grid.parent != nullptr && (spent || grids_.size() > mostGrids_)) {
    return stopEndless(grid);
  }
  running = {.grid = &grid};
  order_.begin(grid);
  races_.begin(grid);
  pointers_.begin(grid);
  Launch launch = launchOf(grid);
  const auto run = [&] { return machine_.runOne(*grid.kernel, launch); };
  const bool isChild = grid.parent != nullptr && grid.call.empty();
  LaunchResult result = isChild ? terms_.aroundRun(*grid.kernel, launch, run) : run();
  order_.end();
  pointers_.end();
  grid.chainSteps = before + result.warpInstructions / grid.shape.grid.count();
  std::ranges::stable_sort(grid.children, {}, &Grid::tail);
  gather(grid, std::move(result));
}

void GridTree::gather(const Grid& grid, LaunchResult result) {
  all_.outcome = result.outcome;
  all_.errorOutput += result.errorOutput;
  all_.warpInstructions += result.warpInstructions;
  all_.counters += result.counters;
  if (grid.parent == nullptr) {
    all_.workload = result.workload;
  } else {
    all_.workload.childrenMs += estimateOf(grid.shape, result.workload).ms;
  }
  addLines(all_.lines, result.lines);
  for (auto [from, to] :
       {std::pair{&result.findings, &all_.findings}, {&result.cautions, &all_.cautions}}) {
    for (Finding& finding : *from) {
      placeInGrid(finding, grid);
      to->push_back(std::move(finding));
    }
    if (!from->empty()) *to = firstCauses(std::move(*to), Scope::Launch);
  }
}

void GridTree::stopEndless(const Grid& grid) {
  all_.outcome = Outcome::Timeout;
  all_.findings.push_back(
      {.code = Code::Timeout,
       .message = msg("child.endless"),
       .where = grid.launcher.site->where,
       .details = {msg("child.endless.stopped", {{"count", grids_.size() - 1}})},
       .advice = msg("child.advice.endless")});
}

// A grid is pending until it and its children have ended, but for its tail launches.
void GridTree::release(Grid& grid) {
  if (std::exchange(grid.pending, false)) --pending_;
  if (std::exchange(grid.surelyPending, false)) --surelyPending_;
}

// A card runs children while their parent goes on, so one thread's launches may well end as fast as
// it makes them. Those of many threads do not.
bool GridTree::queue(Grid child) {
  child.parent = running.grid;
  const Launcher& launcher = child.launcher;
  const std::pair thread{launcher.warp.block, launcher.warp.firstThread + launcher.lane};
  const bool sure = child.tail || !running.launchers.contains(thread);
  const std::uint64_t most = terms_.pendingLaunches;
  Finding tooMany{.where = launcher.site->where, .thread = child.launchingThread()};
  if (surelyPending_ >= most) {
    tooMany.code = Code::InvalidLaunch;
    tooMany.message = msg("child.too-many", {{"most", most}});
    tooMany.details = {msg("child.too-many.fails")};
    tooMany.advice = msg("child.advice.too-many");
    report(std::move(tooMany));
    mostGrids_ = std::min(mostGrids_, grids_.size() + kGridsAfterOverflow);
    return false;
  }
  if (pending_ == most && !sure) {
    tooMany.code = Code::Caution;
    tooMany.message = msg("child.maybe-too-many", {{"most", most}});
    tooMany.details = {msg("child.maybe-too-many.depends")};
    tooMany.advice = msg("child.advice.too-many");
    report(std::move(tooMany));
  }
  if (!child.tail) running.launchers.insert(thread);
  child.pending = true;
  child.surelyPending = sure;
  ++pending_;
  surelyPending_ += sure ? 1 : 0;
  if (child.call.empty()) pointers_.checkArguments(child);
  running.grid->children.push_back(&grids_.emplace_back(std::move(child)));
  return true;
}

void GridTree::report(Finding finding) {
  const auto isSame = [&](const Finding& other) {
    return other.code == finding.code && other.where == finding.where;
  };
  if (std::ranges::any_of(all_.findings, isSame)) return;
  placeInGrid(finding, *running.grid);
  all_.findings.push_back(std::move(finding));
}

}  // namespace gridstride::device
