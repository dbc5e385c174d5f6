#include "judge/run/notes.h"

#include <algorithm>
#include <cstdint>

#include "base/target.h"

namespace gridstride::run {
namespace {

using cuda::Call;
using cuda::CallKind;
using cuda::Status;

Message placeOf(const Call& call) {
  return msg("run.call",
             {{"call", call.name}, {"file", call.where.file}, {"line", call.where.line}});
}

Message noteOnTimes(const Call& last, bool optimised) {
  switch (last.status) {
    case Status::NotReady: return msg("run.note.event-not-reached", {{"call", placeOf(last)}});
    case Status::InvalidResourceHandle:
      return msg("run.note.event-untimed", {{"call", placeOf(last)}});
    default: return msg("run.note.times", {{"card", kTarget.name}, {"optimised", optimised}});
  }
}

}  // namespace

std::vector<Message> notesOn(const cuda::Session& session, const cuda::SessionOptions& options,
                             const Request& request) {
  std::vector<Message> notes;
  const auto provesAHang = [](const Finding& finding) {
    return finding.message.is("mbarrier.hang");
  };
  if (session.ending().kind == cuda::Ending::Kind::TimedOut &&
      std::ranges::none_of(session.findings(), provesAHang)) {
    notes.push_back(msg("run.note.only-slow"));
  }
  if (request.backend == Backend::Gpu) {
    notes.push_back(msg("run.note.checks-skipped"));
    return notes;
  }
  const std::vector<Call>& log = session.log();
  const auto timing =
      std::ranges::find(log.rbegin(), log.rend(), CallKind::ElapsedTime, &Call::kind);
  if (timing != log.rend()) notes.push_back(noteOnTimes(*timing, request.profile));
  // A negative size has a caution, and is not the memory's fault.
  const auto full = std::ranges::find_if(log, [](const Call& call) {
    return call.status == Status::MemoryAllocation && static_cast<std::int64_t>(call.bytes) >= 0;
  });
  if (full != log.end()) {
    notes.push_back(msg("run.note.memory-full",
                        {{"call", placeOf(*full)}, {"mib", options.memoryBytes >> 20}}));
  }

  if (request.profile && session.logTruncated()) {
    notes.push_back(msg("run.note.profile-cut", {{"count", options.logLimit}}));
  }
  return notes;
}

}  // namespace gridstride::run
