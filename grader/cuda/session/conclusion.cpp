#include "cuda/session/conclusion.h"

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace gridstride::cuda {
namespace {

using Limit = sandbox::Ending;

constexpr std::size_t kLongestQuote = 300;
constexpr std::uint64_t kEndlessGrowths = 4, kOneGrowth = 64 << 20;

// Reports what has already ended the program.
void reportEnd(State& state, Finding finding) {
  finding.facts.fatal = true;
  state.report(std::move(finding));
}

Ending timedOut(State& state, const sandbox::Outcome& outcome, const SourceLine& where) {
  const bool waiting = outcome.ending == Limit::WallTime;
  Finding finding{
      .code = Code::Timeout,
      .message = outcome.describe(msg("session.host-code")),
      .where = where,
      .advice = waiting ? msg("session.advice.endless-wait") : msg("session.advice.endless-loop")};
  if (where) finding.details = {msg("session.stopped-on-line")};
  reportEnd(state, std::move(finding));
  return {Ending::Kind::TimedOut, 128 + SIGKILL, where, waiting};
}

// libc says why it aborts on standard error, which a lesson's report may not show.
void quoteReasonForAbort(Finding& crash, std::string_view errorOutput) {
  const std::vector<std::string_view> lines = splitLines(trim(errorOutput));
  if (lines.empty() || crash.code != Code::Crash) return;
  crash.details.push_back(
      msg("session.last-words", {{"words", trim(lines.back()).substr(0, kLongestQuote)}}));
}

// A lesson's limit is the same everywhere. Without a budget it is a share of this machine, so
// passing it is a mistake only for a line that allocates again and again.
void explainMemory(const State& state, std::uint64_t limit, Finding& crash) {
  const std::vector<SourceLine>& growths = state.hostHeapGrewAt;
  if (!growths.empty() && growths.back()) {
    crash.where = growths.back();
    crash.advice = msg("session.advice.endless-allocation");
  }
  const std::uint64_t times = std::ranges::count(growths, crash.where);
  const bool endless = times >= std::min(kEndlessGrowths, limit / kOneGrowth);
  if (!endless && state.options.budget == RuntimeOptions::kNoBudget) {
    throw Error(msg("run.host-memory", {{"mib", limit >> 20}}).text());
  }
}

}  // namespace

Ending conclude(State& state, const sandbox::Outcome& outcome, const std::optional<Ending>& stop,
                std::string_view errorOutput) {
  if (stop && stop->kind == Ending::Kind::Crashed) {
    if (stop->status == 128 + SIGABRT && !state.findings.empty()) {
      quoteReasonForAbort(state.findings.back(), errorOutput);
    }
    return *stop;
  }
  const Limit limit = outcome.ending;
  if (limit == Limit::CpuTime || limit == Limit::WallTime || limit == Limit::Output) {
    return timedOut(state, outcome, stop ? stop->where : SourceLine{});
  }
  if (stop) {
    if (std::ranges::count(state.findings, Code::Timeout, &Finding::code) == 0)
      return rejectViolation(state);
    return {stop->kind, 128 + SIGKILL, stop->where};
  }
  if (limit == Limit::Stopped) return rejectViolation(state);
  if (limit != Limit::Exited) {
    Finding finding{.code = Code::Crash, .message = outcome.describe(msg("session.host-code"))};
    if (limit == Limit::Memory) explainMemory(state, outcome.limits.memoryBytes, finding);
    reportEnd(state, std::move(finding));
    return {Ending::Kind::Crashed, 128 + (limit == Limit::Signalled ? outcome.status : SIGKILL)};
  }
  return {Ending::Kind::Exited, outcome.status, state.exit ? state.exit->where : SourceLine{}};
}

Ending rejectViolation(State& state) {
  reportEnd(state, {.code = Code::Crash,
                    .message = msg("session.broken-connection"),
                    .details = {msg("session.no-call")},
                    .advice = msg("session.advice.broken-connection")});
  return {Ending::Kind::Crashed, 128 + SIGKILL};
}

}  // namespace gridstride::cuda
