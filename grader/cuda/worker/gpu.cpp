#include "cuda/worker/gpu.h"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <utility>
#include <vector>

#include "cuda/gpu/driver.h"
#include "cuda/protocol/gpu.h"
#include "cuda/worker/own_heap.h"

namespace gridstride::worker {
namespace {

using gpu::attempt;
using gpu::require;
using protocol::unpack;
using protocol::Word;

constexpr void* kNull = nullptr;
constexpr Word kSharedBytesUnasked = 48 << 10;
constexpr int kMaxDynamicSharedBytes = 8;  // a CUfunction_attribute
constexpr std::size_t kFewestRepeats = 3, kMostRepeats = 31;
constexpr double kEnoughMs = 1000;

using Work = std::function<void()>;  // queues something on the card

// What has been done since LoadKernels.
struct Round {
  void* module = nullptr;
  std::vector<Word> allocations;
  std::vector<std::string> arguments;  // of the next launch
  std::vector<Work> launches, restorations;
};

bool opened = false;

Word allocate(Word bytes) {
  Word address = 0;
  require("cuMemAlloc_v2", &address, std::max<Word>(bytes, 1));
  return lasting<Round>().allocations.emplace_back(address);
}

Work copying(Word to, Word from, Word bytes) {
  return [=] { require("cuMemcpyDtoDAsync_v2", to, from, bytes, kNull); };
}

void load(Round& round, const std::string& image) {
  for (const Word address : round.allocations) require("cuMemFree_v2", address);
  if (round.module != nullptr) require("cuModuleUnload", round.module);
  round = {};
  require("cuModuleLoadData", &round.module, image.c_str());
}

Work launching(Round& round, const protocol::RunKernel& run, const std::string& symbol) {
  void* function = nullptr;
  const auto sharedBytes = static_cast<unsigned>(run.sharedBytes);
  require("cuModuleGetFunction", &function, round.module, symbol.c_str());
  if (sharedBytes > kSharedBytesUnasked) {
    require("cuFuncSetAttribute", function, kMaxDynamicSharedBytes, sharedBytes);
  }
  return [=, arguments = std::exchange(round.arguments, {})] {
    std::vector<const void*> pointers(arguments.size());
    std::ranges::transform(arguments, pointers.begin(), [](const auto& a) { return a.data(); });
    require("cuLaunchKernel", function, run.grid.x, run.grid.y, run.grid.z, run.block.x,
            run.block.y, run.block.z, sharedBytes, kNull, pointers.data(), kNull);
  };
}

// The median nanoseconds of the work, after a warm-up. Slow work gets fewer repeats. Before each,
// a copy fills L2 with other data. It also keeps the card busy while the host queues the work, so
// the time between the events does not include waiting for the host.
Word timeCold(const std::vector<Work>& before, const std::vector<Work>& work) {
  const Word flushBytes = std::max(2 * gpu::attribute(gpu::Attribute::L2Bytes), 1 << 24);
  const Work flush = copying(allocate(flushBytes), allocate(flushBytes), flushBytes);
  void *start = nullptr, *stop = nullptr;
  for (void** event : {&start, &stop}) require("cuEventCreate", event, 0U);
  const auto once = [&] {
    for (const Work& each : before) each();
    flush();
    require("cuEventRecord", start, kNull);
    for (const Work& each : work) each();
    require("cuEventRecord", stop, kNull);
    require("cuEventSynchronize", stop);
    float ms = 0;
    require("cuEventElapsedTime", &ms, start, stop);
    return ms;
  };
  std::vector<double> times;
  for (double spent = once();
       times.size() < kFewestRepeats || (times.size() < kMostRepeats && spent < kEnoughMs);) {
    spent += times.emplace_back(once());
  }
  for (void* event : {start, stop}) require("cuEventDestroy_v2", event);
  std::ranges::sort(times);
  return static_cast<Word>(times[times.size() / 2] * 1e6);
}

Result carryOutOnGpu(Round& round, const protocol::Header& command, const std::string& payload) {
  Result result;
  if (const auto make = unpack<protocol::MakeGpuBuffer>(command)) {
    result.word = allocate(make->bytes);
  } else if (const auto write = unpack<protocol::GpuWrite>(command)) {
    require("cuMemcpyHtoD_v2", write->address, payload.data(), payload.size());
  } else if (const auto read = unpack<protocol::GpuRead>(command)) {
    result.payload.resize(read->bytes);
    require("cuCtxSynchronize");  // the student's own streams may still be writing
    require("cuMemcpyDtoH_v2", result.payload.data(), read->address, read->bytes);
  } else if (unpack<protocol::LoadKernels>(command)) {
    load(round, payload);
  } else if (unpack<protocol::PushArgument>(command)) {
    round.arguments.push_back(payload);
  } else if (const auto run = unpack<protocol::RunKernel>(command)) {
    round.launches.emplace_back(launching(round, *run, payload))();
  } else if (const auto keep = unpack<protocol::KeepForRepeats>(command)) {
    const Word kept = allocate(keep->bytes);
    copying(kept, keep->address, keep->bytes)();
    round.restorations.push_back(copying(keep->address, kept, keep->bytes));
  } else if (unpack<protocol::TimeLaunches>(command)) {
    result.word = timeCold(round.restorations, round.launches);
  } else if (const auto copy = unpack<protocol::TimeCopy>(command)) {
    result.word =
        timeCold({}, {copying(allocate(copy->bytes), allocate(copy->bytes), copy->bytes)});
  }
  require("cuCtxSynchronize");
  return result;
}

}  // namespace

int openGpu() {
  opened = true;
  void* context = nullptr;
  int error = attempt("cuInit", 0U);
  if (error == 0) error = attempt("cuDevicePrimaryCtxRetain", &context, 0);
  return error != 0 ? error : attempt("cuCtxSetCurrent", context);
}

Result obeyOnGpu(const Packet& command) {
  Result result;
  try {
    result = carryOutOnGpu(lasting<Round>(), command.header, command.payload);
  } catch (const gpu::DriverError& error) {
    result = {.payload = error.what(), .gpuStatus = static_cast<Word>(error.status)};
  }
  std::fflush(stdout);
  return result;
}

void checkGpu() {
  void* context = nullptr;
  if (!opened || attempt("cuCtxGetCurrent", &context) != 0 || context == nullptr) return;
  // A kernel's faults are numbered from 700. Of those, 709 only says that the device was reset.
  const int error = attempt("cuCtxSynchronize");
  if (error < 700 || error > 719 || error == 709) return;
  request(protocol::GpuFault{}, gpu::wordsFor(error));
}

}  // namespace gridstride::worker
