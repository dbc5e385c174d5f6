// The `leak` check.
#include <set>
#include <utility>

#include "cuda/checks/check.h"

namespace gridstride::cuda {
namespace {

using LineKey = std::pair<std::string, int>;
using Records = std::vector<const AllocationRecord*>;

LineKey lineKeyOf(const AllocationRecord& record) {
  const SourceLine& where = record.allocation->label.allocatedAt;
  return {where.file, where.line};
}

// Of the allocations that one line made.
Message summaryOf(const Records& leaked) {
  std::uint64_t bytes = 0;
  for (const AllocationRecord* record : leaked) bytes += record->allocation->size();
  if (leaked.size() > 1)
    return msg("allocation.leaks", {{"count", leaked.size()}, {"bytes", bytes}});
  const std::string& name = leaked.front()->name;
  if (name.empty()) return msg("allocation.unnamed-leak", {{"bytes", bytes}});
  return msg("allocation.leak", {{"name", name}, {"bytes", bytes}});
}

class Leaks : public Check {
 public:
  using Check::Check;

  // A graph's node allocates the same memory again.
  void onAllocate(const Call& /*call*/, AllocationRecord& record) override {
    excused_.erase(&record);
  }

  // Where it is done wrongly, that is the mistake to report.
  void onFreeAttempt(const AllocationRecord& record) override {
    excused_.insert(&record);
    freeing_.insert(lineKeyOf(record));
  }

  // A reset frees everything, and a program may leave that to it. But where it frees some of what a
  // line allocates, it meant to free the rest.
  void onReset() override {
    for (const auto& [address, record] : state_.liveRecords) {
      if (!freeing_.contains(lineKeyOf(*record))) excused_.insert(record);
    }
  }

  void onEnd(const Ending& ending) override {
    // A program that gives up over an error cannot be expected to tidy up, nor one whose device
    // the session has failed on purpose.
    if (ending.kind == Ending::Kind::Exited && ending.status != 0) return;
    if (state_.options.inject && state_.fault != Status::Success) return;
    std::map<LineKey, Records> byLine;
    for (const auto& [allocation, record] : state_.records) {
      if (record.madeBy.empty() || record.registered || excused_.contains(&record)) continue;
      byLine[lineKeyOf(record)].push_back(&record);
    }
    for (const auto& [line, leaked] : byLine) report(leaked, ending.status != 0);
  }

 private:
  // Each explanation, and the advice, is given once.
  void report(const Records& leaked, bool programFailed) {
    const AllocationRecord& first = *leaked.front();
    Finding finding{.code = Code::Leak,
                    .message = summaryOf(leaked),
                    .where = first.allocation->label.allocatedAt,
                    .facts = {.secondary = programFailed}};
    if (explained_.empty()) finding.advice = msg("allocation.advice.leak");
    if (explained_.insert(first.madeBy.shape()).second) {
      const char* remedy = first.kind == protocol::Memory::Pinned ? "cudaFreeHost" : "cudaFree";
      if (first.freedBy != nullptr) remedy = first.freedBy;
      finding.details = {msg("allocation.stays", {{"maker", first.madeBy}, {"remedy", remedy}})};
    }
    state_.report(std::move(finding));
  }

  std::set<const AllocationRecord*> excused_;
  std::set<LineKey> freeing_;
  std::set<std::string> explained_;
};

const Registered<Leaks> kLeaks("leaks");

}  // namespace
}  // namespace gridstride::cuda
