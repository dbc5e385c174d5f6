// Work that the program counts on, but has only captured or added to a graph.
#include <cstring>
#include <map>
#include <optional>
#include <utility>

#include "cuda/checks/check.h"
#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

class UnlaunchedWork : public Check {
 public:
  using Check::Check;

  void onKeep(const Call& call, const Operation& operation) override {
    Kept kept{Message::plain(call.name), call.where};
    if (const auto* launch = std::get_if<Launch>(&operation)) {
      kept = {msg("session.kernel", {{"name", launch->kernel->name}}), call.where, launch->kernel};
      for (const std::vector<std::byte>& argument : launch->arguments) {
        std::uint64_t pointer = 0;
        if (argument.size() != sizeof pointer) continue;
        std::memcpy(&pointer, argument.data(), sizeof pointer);
        kept_[state_.device.memory().nearest(device::Address{pointer})] = kept;
      }
    } else {
      kept_[call.to.allocation] = kept;
    }
    kept_.erase(nullptr);
    if (!first_) first_ = kept;
  }

  void beforeRun(const Call& call, const Operation& /*operation*/) override {
    if (call.graphLaunch != 0) kept_.clear();
  }

  void onKernelFinding(const Work& /*work*/, Finding& finding) override {
    const Facts& facts = finding.facts;
    const std::uint64_t address = facts.words.empty() ? facts.allocation : facts.words.front();
    const device::Allocation* array = state_.device.memory().nearest(device::Address{address});
    if (array == nullptr) return;
    if (finding.code == Code::UninitializedRead) onUnwritten(*array, finding);
    if (finding.code == Code::UseAfterFree) explainIfUnborn(*array, finding);
  }

  void onUnwritten(const device::Allocation& array, Finding& finding) override {
    const auto found = kept_.find(&array);
    if (found == kept_.end()) return;
    finding.details.push_back(msg("graph.only-kept", {{"work", found->second.what}}));
    finding.advice = msg("graph.advice.launch");
    relate(finding, found->second.where, msg("graph.role.kept"));
  }

  void onCall(const Call& call) override {
    if (call.status == Status::Success || state_.findings.empty()) return;
    Finding& last = state_.findings.back();
    if (last.code != Code::UseAfterFree || last.where != call.where) return;
    for (const device::Allocation* array : {call.to.allocation, call.from.allocation}) {
      if (array != nullptr) explainIfUnborn(*array, last);
    }
  }

  void afterRun(const Call& call, const Operation& /*operation*/) override {
    const auto found = kept_.find(call.from.allocation);
    if (download_ || found == kept_.end() || call.direction != Direction::DeviceToHost) return;
    const Kept& kept = found->second;
    if (kept.kernel == nullptr || kept.kernel->hasRun) return;
    download_ = {.code = Code::MissingSync,
                 .message = msg("graph.copied-unlaunched",
                                {{"name", state_.nameOf(*found->first)}, {"work", kept.what}}),
                 .where = call.where,
                 .details = {msg("graph.only-kept", {{"work", kept.what}})},
                 .advice = msg("graph.advice.launch"),
                 .facts = {.secondary = true}};
    relate(*download_, kept.where, msg("graph.role.kept"));
  }

  // A program may well leave some of its graphs unused, or make one only to look at it.
  void onEnd(const Ending& ending) override {
    const Graphs& graphs = *state_.graphs;
    if (!first_ || graphs.launches != 0 || graphs.inspected || state_.options.inject) {
      return;
    }
    if (download_) return state_.report(*download_);
    if (!state_.findings.empty() || !state_.options.wholeProgram || ending.status != 0) return;
    state_.report({.code = Code::Caution,
                   .message = msg("graph.never-launched", {{"work", first_->what}}),
                   .where = first_->where,
                   .advice = msg("graph.advice.launch")});
  }

 private:
  struct Kept {
    Message what;
    SourceLine where;
    const LoadedKernel* kernel = nullptr;
  };

  // An allocation node's memory has an address before it exists.
  void explainIfUnborn(const device::Allocation& array, Finding& finding) {
    const AllocationRecord* record = state_.recordOf(&array);
    if (record == nullptr || record->pool != protocol::kGraphPool || !record->madeBy.empty())
      return;
    finding.message = msg("graph.not-yet-allocated", {{"name", state_.nameOf(array)}});
    finding.advice = msg("graph.advice.not-yet-allocated");
    finding.related.clear();
    relate(finding, array.label.allocatedAt, msg("graph.role.node"));
  }

  std::map<const device::Allocation*, Kept> kept_;  // what is given each, since a graph last ran
  std::optional<Kept> first_;
  std::optional<Finding> download_;
};

const Registered<UnlaunchedWork> kUnlaunchedWork("unlaunched-work");

}  // namespace
}  // namespace gridstride::cuda
