// The requests of the stand-in libraries.
#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/libraries/host_operands.h"
#include "cuda/libraries/library_state.h"
#include "cuda/libraries/operands.h"
#include "cuda/operations/steps.h"

namespace gridstride::cuda {
namespace {

// Beyond Job::valid(): the rest of the code relies on these.
bool isAsStandInsMakeIt(const library::Job& job) {
  for (int slot = 0; slot < library::kSlots; ++slot) {
    const library::Operand& operand = job.operands[slot];
    const bool scalar = slot <= library::kBeta, onDevice = operand.lies == library::Lies::OnDevice;
    if (scalar && operand.type != library::Number::None && elementsOf(operand) != 1) return false;
    if (scalar ? operand.lies == library::Lies::Returned || operand.listed != 0
               : !onDevice && (slot != library::kOut || job.batch != 1)) {
      return false;
    }
    if (slot >= library::kOut && operand.unless != library::Unless::Always) return false;
  }
  const library::Operand& out = job.operands[library::kOut];
  const bool mayBeOnHost = job.routine == library::Routine::RandomNumbers &&
                           job.operands[library::kSecondOut].type == library::Number::None;
  return job.batch != 0 && elementsOf(out) != 0 &&
         (out.lies != library::Lies::OnHost || mayBeOnHost);
}

// Linking has refused this already, unless the program found its own way to the stand-in.
void checkAllowed(State& state, const Call& call, library::Routine routine) {
  const auto [key, title] = routine == library::Routine::Transform ? std::pair{"cufft", "cuFFT"}
                            : routine == library::Routine::RandomNumbers
                                ? std::pair{"curand", "cuRAND"}
                                : std::pair{"cublas", "cuBLAS"};
  if (std::ranges::count(state.options.forbidden, key) == 0) return;
  state.stop({.code = Code::Requirement,
              .message = msg("compile.forbidden.call", {{"library", title}, {"name", call.name}}),
              .where = call.where,
              .advice = msg("compile.forbidden.advice")},
             Ending::Kind::Crashed, 1);
}

LibraryWork libraryWorkOf(State& state, const Request<library::Compute>& request) {
  const auto job = std::make_shared<library::Job>();
  if (request.payload.size() != sizeof *job) throw ProtocolViolation{};
  std::memcpy(static_cast<void*>(job.get()), request.payload.data(), sizeof *job);
  if (!job->valid() || !isAsStandInsMakeIt(*job)) throw ProtocolViolation{};
  checkAllowed(state, request.call, job->routine);
  LibraryWork work{job};
  for (const library::Operand& operand : job->operands) work.pointers.push_back(operand.address);
  for (const library::Slot slot : {library::kAlpha, library::kBeta}) {
    const library::Operand& scalar = job->operands[slot];
    if (scalar.type == library::Number::None || scalar.lies != library::Lies::OnHost) continue;
    readHostScalar(state, request.call, scalar,
                   std::span(work.scalars[slot]).first(sizeOf(scalar.type)));
  }
  return work;
}

Status computeForLibrary(State& state, Request<library::Compute>& request) {
  Call& call = request.call;
  const LibraryWork work = libraryWorkOf(state, request);
  const library::Operand& out = work.job->operands[library::kOut];
  if (out.lies == library::Lies::OnHost) {  // a host's generator, which uses no stream
    Work unqueued;
    for (Finding& finding : run(state, call, work, unqueued).findings)
      state.report(std::move(finding));
    return Status::Success;
  }
  if (out.lies == library::Lies::Returned && isDeviceAddress(out.address)) {
    state.report({.code = Code::Caution,
                  .message = msg("library.result-on-device", {{"call", call.name}}),
                  .where = call.where,
                  .advice = msg("library.advice.host-mode")});
  }
  call.async = true;
  if (!state.chooseStream(request.stream, call)) {
    state.report({.code = Code::InvalidLaunch,
                  .message = msg("library.no-stream", {{"call", call.name}}),
                  .where = call.where,
                  .advice = msg("refusal.advice.no-such-stream")});
    return Status::InvalidResourceHandle;
  }
  return enqueue(state, call, work);
}

Status forgetGenerator(State& state, Request<library::ForgetGenerator>& request) {
  if (state.libraries) state.libraries->numerics->forgetGenerator(request.generator);
  return Status::Success;
}

const Handlers kLibraryCalls{{computeForLibrary, CallKind::Library}, forgetGenerator};

}  // namespace
}  // namespace gridstride::cuda
