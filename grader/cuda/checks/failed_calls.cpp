// A caution: a call fails for what it was given, and no finding says so. The program may be trying
// whether it works, but more often it never looks.
#include <algorithm>
#include <utility>

#include "cuda/checks/check.h"

namespace gridstride::cuda {
namespace {

// Null for any other status.
const char* errorForArguments(Status status) {
  switch (status) {
    case Status::InvalidValue: return "cudaErrorInvalidValue";
    case Status::InvalidPitchValue: return "cudaErrorInvalidPitchValue";
    case Status::InvalidDevice: return "cudaErrorInvalidDevice";
    case Status::UnsupportedLimit: return "cudaErrorUnsupportedLimit";
    case Status::InvalidResourceHandle: return "cudaErrorInvalidResourceHandle";
    case Status::IllegalState: return "cudaErrorIllegalState";
    case Status::HostMemoryAlreadyRegistered: return "cudaErrorHostMemoryAlreadyRegistered";
    case Status::HostMemoryNotRegistered: return "cudaErrorHostMemoryNotRegistered";
    case Status::NotPermitted: return "cudaErrorNotPermitted";
    case Status::NotSupported: return "cudaErrorNotSupported";
    case Status::InvalidDeviceFunction: return "cudaErrorInvalidDeviceFunction";
    case Status::CapturedEvent: return "cudaErrorCapturedEvent";
    default: return nullptr;
  }
}

Message adviceFor(const Call& call) {
  if (call.status == Status::NotPermitted) return msg("call.advice.host-function");
  if (call.status == Status::InvalidDevice) return msg("call.advice.device");
  if (call.status == Status::InvalidResourceHandle) return msg("call.advice.handle");
  if (call.status == Status::CapturedEvent) return msg("capture.advice.outside");
  if (call.name == "cudaDeviceSetLimit") return msg("call.advice.limit");
  return msg("call.advice.arguments");
}

class FailedCalls : public Check {
 public:
  using Check::Check;

  void onCall(const Call& call) override {
    // These two only repeat an earlier call's error. What follows an injected one is its doing.
    if (call.status == Status::Success || !call.where || state_.options.inject ||
        call.name == "cudaGetLastError" || call.name == "cudaPeekAtLastError") {
      return;
    }
    const auto bytes = static_cast<std::int64_t>(call.bytes);
    Finding caution{.code = Code::Caution, .where = call.where};
    if (call.kind == CallKind::Allocate && bytes < -1) {  // -1 is asked for in order to fail
      caution.message = msg("call.negative-size", {{"call", call.name}, {"bytes", bytes}});
      caution.advice = msg("allocation.advice.overflow");
    } else if (const char* error = errorForArguments(call.status);
               error != nullptr &&
               std::ranges::count(state_.findings, call.where, &Finding::where) == 0) {
      caution.message = msg("call.fails", {{"call", call.name}, {"error", error}});
      caution.advice = adviceFor(call);
    } else {
      return;
    }
    state_.report(std::move(caution));
  }
};

const Registered<FailedCalls> kFailedCalls("failed-calls");

}  // namespace
}  // namespace gridstride::cuda
