// A library's call that does nothing. The program may be trying whether it works, so that is a
// caution, until the program goes on to use what the call should have written.
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/checks/check.h"
#include "cuda/protocol/library.h"

namespace gridstride::cuda {
namespace {

using library::Reason;

constexpr std::size_t kMostRefusalsKept = 64, kLongestStatusName = 64;

// The code is that of a caution unless the call can do more harm than to fail.
Finding explainRefusal(const std::string& call, const library::Refusal& refusal) {
  const char* name = refusal.parameter.data();
  switch (refusal.reason) {
    case Reason::TooSmall:
      return {
          .code = Code::Caution,
          .details = {msg("library.refusal.too-small",
                          {{"name", name}, {"value", refusal.value}, {"least", refusal.least}})},
          .advice = msg("library.advice.column-major")};
    case Reason::Types:
      return {.code = Code::Caution,
              .details = {msg("library.refusal.types")},
              .advice = msg("library.advice.types")};
    case Reason::OddCount:
      return {.code = Code::Caution,
              .details = {msg("library.refusal.odd-count", {{"value", refusal.value}})},
              .advice = msg("library.advice.odd-count")};
    case Reason::NullHandle:
      return {.code = Code::Caution,
              .details = {msg("library.refusal.null-handle", {{"name", name}})},
              .advice = msg("library.advice.create")};
    case Reason::UnknownHandle:
      return {.code = Code::UninitializedRead,
              .message = msg("library.unknown-handle", {{"call", call}, {"name", name}}),
              .advice = msg("library.advice.create")};
    case Reason::DestroyedHandle:
      return {.code = Code::UseAfterFree,
              .message = msg("library.destroyed-handle", {{"call", call}, {"name", name}}),
              .advice = msg("library.advice.destroyed-handle")};
    case Reason::WrongPlan:
      return {.code = Code::InvalidLaunch,
              .message = msg("library.wrong-plan", {{"call", call}}),
              .details = {msg("library.wrong-plan-unnoticed")},
              .advice = msg("library.advice.wrong-plan")};
    case Reason::Value: break;
  }
  return {.code = Code::Caution,
          .details = {msg("library.refusal.value", {{"name", name}, {"value", refusal.value}})},
          .advice = msg("library.advice.arguments")};
}

class RefusedLibraryCalls : public Check {
 public:
  using Check::Check;

  void note(const Call& call, const library::Refusal& refusal, const std::string& status) {
    Finding finding = explainRefusal(call.name, refusal);
    finding.where = call.where;
    relate(finding, state_.channel.lineOf(refusal.file, refusal.line),
           msg("library.role.destroyed"));
    if (finding.code != Code::Caution) return state_.report(std::move(finding));
    finding.message = msg("call.fails", {{"call", call.name}, {"error", status}});
    state_.report(finding);
    if (refusal.output == 0 || unwritten_.size() == kMostRefusalsKept) return;
    finding.code = Code::InvalidLaunch;
    finding.message = msg("library.ignored", {{"call", call.name}, {"error", status}});
    unwritten_[refusal.output] = std::move(finding);
  }

  // A second try may read the same C that it writes.
  void onQueue(const Call& call, const Work& work) override {
    for (auto each = unwritten_.begin(); each != unwritten_.end();) {
      const Range first{each->first, each->first + 1};
      const bool written = work.footprint.written().firstIn(first).has_value();
      const bool used = !written && work.footprint[device::AccessKind::Read].firstIn(first);
      if (used) {
        relate(each->second, call.where, msg("library.role.use"));
        state_.report(std::move(each->second));
      }
      each = written || used ? unwritten_.erase(each) : std::next(each);
    }
  }

 private:
  std::map<std::uint64_t, Finding> unwritten_;  // by the output's address
};

Status noteLibraryRefusal(State& state, Request<library::Refusal>& request) {
  state.check<RefusedLibraryCalls>().note(request.call, request,
                                          request.payload.substr(0, kLongestStatusName));
  return Status::Success;
}

const Registered<RefusedLibraryCalls> kRefusedLibraryCalls("refused-library-calls");
const Handlers kLibraryRefusals{{noteLibraryRefusal, CallKind::Other, AfterFault::GoesOn}};

}  // namespace
}  // namespace gridstride::cuda
