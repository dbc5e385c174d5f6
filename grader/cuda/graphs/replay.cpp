#include "cuda/graphs/replay.h"

#include <algorithm>
#include <span>
#include <utility>

#include "cuda/checks/check.h"
#include "cuda/graphs/graphs.h"
#include "cuda/graphs/lifetimes.h"

namespace gridstride::cuda {
namespace {

using protocol::ConditionForm;

// A node takes about as long as this many warp instructions, beside its work.
constexpr std::uint64_t kTurnCost = 100;

// Where there is no budget to end it.
constexpr std::uint64_t kMostRounds = 500'000;

}  // namespace

Replay::Replay(State& state, std::shared_ptr<GraphExec> exec, Call& launch)
    : state_(state), exec_(std::move(exec)), logIndex_(state.log.size()) {
  launch.graphLaunch = ++state.graphs->launches;
  launch.graphLaunchedAt = launch.where;
  Point start = state.schedule.endOf(launch.stream);
  start.time += state.timeModel.deviceMs(launch);
  launch_ = launch;
  frames_.push_back({exec_->graph.get(), start, start});
  if (state.graphs->conditionsMade == 0) return;
  for (const GraphNode* node : exec_->graph->allNodes()) {
    const std::shared_ptr<Condition>& condition = node->contents.condition;
    if (!condition) continue;
    conditions_[condition->handle] = condition;
    condition->lastUse.reset();
    if (condition->resets) condition->value = condition->firstValue;
  }
}

const NodeContents* Replay::run() {
  hostNodeAt_ = {};
  // Another thread may have destroyed the stream while a host node ran.
  while (!frames_.empty() && state_.schedule.has(launch_.stream)) {
    const Frame& frame = frames_.back();
    if (frame.ends.size() == frame.graph->turns.size()) {
      leave();
      continue;
    }
    const auto& [node, earlier] = frame.graph->turns[frame.ends.size()];
    const NodeContents& contents = node->contents;
    state_.charge(kTurnCost + exec_->branches.size(), contents.where);
    Point after = earlier.empty() ? frame.start : Point{};
    for (const std::size_t turn : earlier) state_.schedule.join(after, frame.ends[turn]);
    if (!node->enabled || contents.type == NodeType::Empty || state_.fault != Status::Success) {
      endTurn(std::move(after));
      continue;
    }
    if (!node->bodies.empty()) {
      enter(*node, std::move(after));
      continue;
    }
    const StreamId stream = streamAfter(after);
    const std::size_t found = state_.findings.size();
    const bool gone = hasGone(state_, launch_, contents, contents.dataObject, contents.data);
    runInStream(contents, stream, after);
    explainFindings(found);
    endTurn(state_.schedule.endOf(stream));
    if (contents.type != NodeType::Host || gone) continue;
    state_.beginHostFunction(launch_.thread, state_.schedule.endOf(stream));
    hostNodeAt_ = contents.where;
    return &contents;
  }
  return nullptr;
}

// One whose work so far is all before the point, so that it adds no order of its own.
StreamId Replay::streamAfter(const Point& point) {
  Schedule& schedule = state_.schedule;
  const auto isFree = [&](StreamId stream) {
    return isBefore(schedule.lastEntryOf(stream), point);
  };
  std::vector<StreamId>& branches = exec_->branches;
  StreamId stream = launch_.stream;
  if (!isFree(stream)) {
    const auto found = std::ranges::find_if(branches, isFree);
    stream = found != branches.end() ? *found : branches.emplace_back(schedule.addHiddenStream());
  }
  schedule.addPoint(stream, state_.now, point);
  return stream;
}

void Replay::endTurn(Point end) {
  Frame& frame = frames_.back();
  state_.schedule.join(frame.end, end);
  frame.ends.push_back(std::move(end));
  frame.rounds = 0;
}

void Replay::enter(const GraphNode& node, Point after) {
  const NodeContents& contents = node.contents;
  std::size_t body = 0;
  if (contents.type == NodeType::Conditional) {
    const std::uint32_t value = readCondition(contents, after);
    body = contents.form == ConditionForm::Switch ? value : value == 0 ? 1 : 0;
  }
  if (body >= node.bodies.size()) return endTurn(std::move(after));
  if (++frames_.back().rounds > kMostRounds) {
    state_.stop({.code = Code::Timeout,
                 .message = msg("graph.endless-loop", {{"rounds", kMostRounds}}),
                 .where = contents.where,
                 .advice = msg("graph.advice.endless-loop")},
                Ending::Kind::TimedOut);
  }
  frames_.push_back({node.bodies[body].get(), after, after});
}

void Replay::leave() {
  Point end = std::move(frames_.back().end);
  frames_.pop_back();
  if (frames_.empty()) return finish(end);
  const GraphNode& node = *frames_.back().graph->turns[frames_.back().ends.size()].node;
  if (node.contents.form != ConditionForm::While || state_.fault != Status::Success) {
    return endTurn(std::move(end));
  }
  state_.charge(kTurnCost, node.contents.where);
  enter(node, std::move(end));
}

std::uint32_t Replay::readCondition(const NodeContents& contents, Point& after) {
  const StreamId stream = streamAfter(after);
  after = state_.schedule.endOf(stream);
  useCondition(*contents.condition, {state_.schedule.lastEntryOf(stream), contents.where}, after);
  return contents.condition->value;
}

void Replay::useCondition(Condition& condition, const Condition::Use& use, const Point& after) {
  const std::optional<Condition::Use> last = std::exchange(condition.lastUse, use);
  if (!last || isBefore(last->entry, after)) return;
  Finding finding{.code = Code::MissingSync,
                  .message = msg("graph.condition-race", {{"both", use.sets && last->sets}}),
                  .where = use.where,
                  .details = {msg("graph.only-edges-order")},
                  .advice = msg("graph.advice.edge")};
  relate(finding, last->where, msg("graph.role.other-node"));
  state_.report(std::move(finding));
}

Call Replay::callOf(const NodeContents& contents, CallKind kind, StreamId stream) const {
  Call call = launch_;
  call.kind = kind;
  call.name = contents.givenBy;
  call.where = contents.where;
  call.host = {state_.now, state_.now};
  call.stream = stream;
  return call;
}

void Replay::log(Call call) {
  state_.notify(&Check::onCall, call);
  call.stream = launch_.stream;
  state_.addToLog(std::move(call));
}

void Replay::runInStream(const NodeContents& contents, StreamId stream, const Point& after) {
  state_.graphs->conditionsSet.clear();
  for (const KeptOperation& kept : contents.operations) runOperation(kept, contents, stream);
  for (const auto& [handle, value] : state_.graphs->conditionsSet) {
    const auto found = conditions_.find(handle);
    if (found == conditions_.end()) continue;
    found->second->value = value;
    useCondition(*found->second, {state_.schedule.lastEntryOf(stream), contents.where, true},
                 after);
  }
  if (!contents.operations.empty()) return;

  Call call = callOf(contents, CallKind::Other, stream);
  const auto event = state_.events.find(contents.event);
  if (contents.memory != nullptr) {
    call.kind = contents.type == NodeType::Free ? CallKind::Free : CallKind::Allocate;
    runMemoryNode(state_, call, contents);
  } else if (event != state_.events.end() && contents.type == NodeType::RecordEvent) {
    call.kind = CallKind::EventRecord;
    state_.record(event->second, call);
  } else if (event != state_.events.end()) {
    state_.schedule.addPoint(stream, state_.now, event->second.recorded.value_or(Point{}));
  }
  log(std::move(call));
}

void Replay::runOperation(const KeptOperation& kept, const NodeContents& contents,
                          StreamId stream) {
  Call call = kept.call;
  call.graphLaunch = launch_.graphLaunch;
  call.graphLaunchedAt = launch_.where;
  call.thread = launch_.thread;
  call.hostSteps = launch_.hostSteps;
  call.host = {state_.now, state_.now};
  call.stream = stream;
  const auto* copy = std::get_if<Copy>(&kept.operation);
  if (copy != nullptr &&
      (hasGone(state_, launch_, contents, copy->to.object, copy->to.address) ||
       hasGone(state_, launch_, contents, copy->from.object, copy->from.address))) {
    return;
  }
  // Nothing that could refuse a launch has changed since it was kept.
  const std::size_t found = state_.findings.size();
  if ((call.launch == nullptr && check(state_, call, kept.operation) != Status::Success) ||
      enqueue(state_, call, kept.operation) != Status::Success) {
    state_.fault = Status::LaunchFailure;
    if (state_.findings.size() > found) state_.findings.back().facts.fatal = true;
    return;
  }
  // As for cudaMemcpyAsync, the host waits for a copy into ordinary memory.
  if (copy != nullptr && copy->to.pageable()) {
    state_.schedule.join(awaited_ ? *awaited_ : awaited_.emplace(), state_.schedule.endOf(stream));
  }
  log(std::move(call));
}

void Replay::explainFindings(std::size_t first) {
  for (Finding& finding : std::span(state_.findings).subspan(first)) {
    // The call that made the node has long returned, with success.
    std::erase_if(finding.details, [](const Message& each) { return each.is("copy.call-fails"); });
    if (finding.code == Code::UseAfterFree) finding.details.push_back(msg("graph.keeps-addresses"));
    if (finding.code != Code::Caution) relate(finding, launch_.where, msg("graph.role.launch"));
  }
}

void Replay::finish(const Point& end) {
  exec_->end = state_.schedule.addPoint(launch_.stream, state_.now, end);
  if (awaited_) state_.waitFor(*awaited_);
  if (logIndex_ < state_.log.size()) state_.log[logIndex_].host.end = state_.now;
}

}  // namespace gridstride::cuda
