// `crash` and `timeout`: says why a launch was ended early.
#include "base/target.h"
#include "device/checks/check.h"

namespace gridstride::device {
namespace {

// The message and the advice.
std::pair<Message, Message> wordsFor(Fault fault, std::string_view condition) {
  switch (fault) {
    case Fault::Assertion:
      return {msg("ending.assertion", {{"condition", condition}}), msg("ending.advice.assertion")};
    case Fault::Trap: return {msg("ending.trap"), msg("ending.advice.trap")};
    case Fault::GridSync: return {msg("ending.grid-sync"), msg("ending.advice.grid-sync")};
    case Fault::StackOverflow: return {msg("ending.stack"), msg("ending.advice.stack")};
    case Fault::AllocaOverflow: return {msg("ending.alloca"), msg("ending.advice.alloca")};
    case Fault::BadCall: return {msg("ending.bad-call"), msg("ending.advice.bad-call")};
    case Fault::BadJump: break;
  }
  return {msg("ending.bad-jump"), {}};
}

class EndingCheck final : public Check {
 public:
  using Check::Check;

  void onFault(const Culprit& culprit, Fault fault, std::string_view condition) override {
    const auto [message, advice] = wordsFor(fault, condition);
    add({.code = Code::Crash,
         .message = message,
         .where = culprit.site->where,
         .thread = culprit.thread,
         .details = {msg("thread.did-it", {{"thread", nameOf(culprit.thread, shape())}})},
         .advice = advice});
  }

  void onLocalMemoryExceeded(const Site& site, const Label& largest, std::uint64_t bytes) override {
    add({.code = Code::Crash,
         .message =
             msg("ending.local-memory", {{"bytes", bytes}, {"kib", kTarget.localPerThread >> 10}}),
         .where = site.where,
         .details = {msg("ending.local-copies",
                         {{"named", !largest.name.empty()}, {"name", largest.name}})},
         .advice = msg("ending.advice.local-memory")});
  }

  void onTimeout(const Culprit* looping, std::uint64_t steps, std::uint64_t blocksDone) override {
    Finding& finding = add({.code = Code::Timeout,
                            .message = msg("ending.timeout"),
                            .where = context_.kernel.where,
                            .advice = msg("ending.advice.threads")});
    if (looping != nullptr) {
      finding.where = looping->site->where;
      finding.thread = looping->thread;
      finding.details = {msg("ending.looping", {{"thread", nameOf(looping->thread, shape())}})};
      finding.advice = msg("ending.advice.loop");
    }
    finding.details.push_back(
        msg("ending.stopped",
            {{"steps", steps}, {"done", blocksDone}, {"blocks", shape().grid.count()}}));
  }
};

const Registered<EndingCheck> kEnding("ending");

}  // namespace
}  // namespace gridstride::device
