#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/error.h"
#include "cuda/streams/footprint.h"
#include "gridstride/speed.h"
#include "judge/cases/case.h"
#include "judge/cases/host_call.h"

namespace gridstride::cases {
namespace {

// Enough for counts, flags and a few partial results, and too little to work on.
constexpr std::uint64_t kBytesForEachOneRead = 64;

void addTime(double ms) {
  std::optional<double>& total = Case::current().report.timedMs;
  total = total.value_or(0) + ms;
}

// The inputs begin on the device, so the host can compute only with what is sent to it.
std::uint64_t bytesSentToHost(const Call& call) {
  if (call.launch) return call.launch->hostBytesWritten;
  const bool copied = call.kind == CallKind::Copy && call.device && call.from.allocation != nullptr;
  return copied && !cuda::isDeviceAddress(call.to.address) &&
                 cuda::isDeviceAddress(call.from.address)
             ? call.bytes
             : 0;
}

Message whyUntimed(const HostRun& run) {
  const std::vector<Call>& log = run.log();
  if (log.size() >= cuda::RuntimeOptions().logLimit) return msg("points.speed.many-calls");
  if (std::ranges::none_of(log, [](const Call& call) { return call.launch && call.launch->ran; })) {
    return msg("points.speed.no-kernel");
  }
  const auto library = std::ranges::find(log, CallKind::Library, &Call::kind);
  if (library != log.end()) return msg("points.speed.library", {{"name", library->name}});
  std::uint64_t sent = 0;
  for (const Call& call : log) sent += bytesSentToHost(call);
  const std::uint64_t allowed = run.record->deviceBytes / kBytesForEachOneRead;
  if (sent <= allowed) return {};
  return msg("points.speed.on-host", {{"bytes", sent}, {"allowed", allowed}});
}

}  // namespace

void countTowardsSpeed(const Profile& launch) { addTime(launch.modelledMs); }

void countTowardsSpeed(const HostRun& run) {
  const std::vector<Call>& log = run.log();
  if (!run.record->optimised) throw Error("countTowardsSpeed needs a call with .optimised = true");
  if (run.record->hostBytes != 0 || run.record->deviceBytes == 0) {
    throw Error("countTowardsSpeed needs a call whose buffers are all onDevice()");
  }
  const TimeModel model = usualTimeModel();
  double ms = 0;
  for (const Call& call : log) {
    if (call.device) ms += call.launch ? modelledKernelMs(*call.launch) : model.deviceMs(call);
  }
  addTime(ms);
  Message& untimed = Case::current().report.untimed;
  if (untimed.empty()) untimed = whyUntimed(run);
}

}  // namespace gridstride::cases
