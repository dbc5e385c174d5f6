#include "device/timing/warp_clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/timing/rates.h"

namespace gridstride::device {
namespace {

// ptxas unrolls by four again, and a kernel with fewer registers shows that it has not.
constexpr unsigned kLapsUnrolled = 4;
constexpr double kLoadRegistersOfUnrolled = 16, kRegistersOfUnrolled = 26;

constexpr double kLoadsOfATile = 64;
constexpr double kSumsOfAnyLoop = 4;  // which rates::kOtherRegisters allows for

// Lines of one request lie near one another, and so arrive more alike than separate requests do.
double weightOf(const Service& service) {
  return service.level < Level::L2 ? 0 : 1 + std::max(0.0, service.demand.readLines - 1) / 4;
}

}  // namespace

WarpClock::WarpClock(const Assembled& assembled, bool cold)
    : cold_(cold), registers_(assembled.registers) {}

double WarpClock::now() const { return std::max({window_, issued_, latest_}); }

void WarpClock::resume(double time) {
  window_ = issued_ = latest_ = time;
  spread_ = 0;
}

void WarpClock::branch(double cycles) { window_ = issued_ = now() + cycles; }

double WarpClock::latencyOf(const Service& service, double weight) {
  const double own = service.replays + rates::kWavefrontLatency * service.demand[Unit::L1];
  if (service.level == Level::Constant) return rates::kConstantLatency + service.replays;
  if (service.level == Level::Shared) return rates::kSharedLatency + own;
  if (service.level == Level::L1) return rates::kL1Latency + own;
  const bool far = cold_ && service.level == Level::First;
  const double spread = far ? rates::kDramSpread : rates::kL2Spread;
  spread_ = std::max(spread_, spread);
  return (far ? rates::kDramLatency : rates::kL2Latency) + spread * std::log2(weight) + own;
}

// Gives the time at which its value arrives.
double WarpClock::load(const MachineOp& op, const Service& service, double& start) {
  const double registers = std::max<double>(op.outputs.size(), op.bytes / 4.0);
  const double room =
      std::max(laps_ != 0 ? kLoadRegistersOfUnrolled : rates::kLeastLoadRegisters,
               registers_ - rates::kOtherRegisters - std::max(0.0, op.sums - kSumsOfAnyLoop));
  double held = registers, weight = weightOf(service);
  for (const PendingLoad& flight : flights_) held += flight.registers;
  while (!flights_.empty() && (held > room || flights_.front().arrival <= start)) {
    start = std::max(start, flights_.front().arrival);
    held -= flights_.front().registers;
    flights_.pop_front();
  }
  start = std::max(start, loadsFree_);
  loadsFree_ = start + std::max(1.0, service.demand[Unit::L1]);
  for (const PendingLoad& flight : flights_) weight += flight.weight;
  const double arrival = start + latencyOf(service, std::max(1.0, weight));
  flights_.push_back({arrival, std::max(1.0, registers), weightOf(service)});
  return arrival;
}

// An mbarrier does not say which copies it waits for, so it is taken to be the oldest. A warp that
// only copies is waiting for room, and not for its copies.
void WarpClock::await(const MachineOp& op) {
  Groups& queue = queues_[op.ofProducts];
  const bool oldest = op.groupsLeft == MachineOp::kNone;
  if (oldest && !std::exchange(awaited_, true) && queue.open == 0 && queue.groups.empty()) {
    // The first copies are another warp's, and nothing hides them.
    return branch(latencyOf({.level = Level::First}, kLoadsOfATile));
  }
  if (oldest && !consumes_) return branch(rates::kSharedLatency);
  if ((oldest || op.groupsLeft == 0) && queue.open != 0) {
    queue.groups.push_back(std::exchange(queue.open, 0));
  }
  const std::size_t left =
      oldest ? std::max<std::size_t>(1, queue.groups.size()) - 1 : op.groupsLeft;
  for (; queue.groups.size() > left; queue.groups.pop_front()) {
    latest_ = std::max(latest_, queue.groups.front());
  }
  branch(0);
}

void WarpClock::run(const MachineOp& op, const Service* service) {
  double start = window_, arrival = window_;
  for (const std::uint32_t input : op.inputs) {
    if (input >= values_.size()) continue;
    start = std::max(start, values_[input].ready);
    if (values_[input].loaded) arrival = std::max(arrival, values_[input].ready);
  }
  const bool inShared = service != nullptr && service->level == Level::Shared;
  consumes_ = consumes_ || (inShared && op.role == OpRole::Load) || op.role == OpRole::AsyncProduct;
  if (op.cost.slots != 0) {
    recent_.push_back(latest_);
    if (recent_.size() > registers_) recent_.pop_front();
    if (inShared || (service == nullptr && op.onReals)) start = std::max(start, recent_.front());
  }
  Value result{start + op.cost.latency};
  if (op.cost.slots == 0) {
    result.loaded = arrival > window_;
  } else {
    issued_ = std::max(issued_, arrival) + op.cost.slots;
  }
  const auto occupy = [&](Unit unit, double cycles) {
    double& free = free_[static_cast<std::size_t>(unit)];
    free = std::max(free, arrival);
    start = std::max(start, std::exchange(free, free + cycles));
  };

  if (service == nullptr) {
    if (op.cost.busy != 0) occupy(op.cost.unit, op.cost.busy);
    result.ready = start + op.cost.latency;
  } else if (!op.merged) {
    LastStore& store = stores_[inShared];
    const bool apart = op.readOnly || op.role == OpRole::AsyncCopy ||
                       (op.base == store.base && op.base != MachineOp::kNone);
    if (!apart) start = std::max(start, store.start);
    if (op.role == OpRole::Load && service->level >= Level::L1) {
      result = {load(op, *service, start), true};
    } else {
      occupy(Unit::L1, service->demand[Unit::L1] + service->replays);
      if (service->demand[Unit::ToL2] != 0) occupy(Unit::ToL2, service->demand[Unit::ToL2]);
      result = {start + latencyOf(*service, std::max(1.0, weightOf(*service))),
                service->level >= Level::L2};
      if (op.role == OpRole::Atomic && result.loaded) result.ready = start + rates::kAtomicLatency;
    }
    if (op.role == OpRole::Store || op.role == OpRole::Atomic) store = {start, op.base};
  }

  Groups& queue = queues_[op.ofProducts];
  if (op.role == OpRole::AsyncCopy || op.role == OpRole::AsyncProduct) {
    queue.open = std::max(queue.open, result.ready);
    return;
  }
  if (op.cost.slots != 0) latest_ = std::max(latest_, start);
  for (const std::uint32_t output : op.outputs) {
    if (output >= values_.size()) values_.resize(output + 1);
    values_[output] = result;
  }
  switch (op.role) {
    case OpRole::Unrolled:
      if (registers_ >= kRegistersOfUnrolled && ++laps_ % kLapsUnrolled != 0) return;
      [[fallthrough]];
    case OpRole::Branch:
      if (!op.inputs.empty()) latest_ = std::max(latest_, start + rates::kPredicateToBranch);
      return branch(rates::kBranch);
    case OpRole::Fence: return branch(op.cost.latency);
    case OpRole::Commit:
      if (op.groupsLeft == MachineOp::kNone && queue.open == 0) return;
      return queue.groups.push_back(std::exchange(queue.open, 0));
    case OpRole::Await: return await(op);
    default:
      if (op.cost.branches) branch(std::max(0.0, result.ready - now()));
  }
}

}  // namespace gridstride::device
