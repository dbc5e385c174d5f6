// The process in which a student's host code runs:  worker OBJECT STAND_IN virtual|real
// STAND_IN is empty for a real GPU, and OBJECT too where only kernels are to run on it. The grader
// starts it, confined; see cuda/protocol/protocol.h.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "cuda/worker/clocks.h"
#include "cuda/worker/debug_info.h"
#include "cuda/worker/functions.h"
#include "cuda/worker/gpu.h"
#include "cuda/worker/heap.h"
#include "cuda/worker/link.h"
#include "cuda/worker/mappings.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/proof.h"
#include "cuda/worker/randomness.h"
#include "cuda/worker/signals.h"
#include "cuda/worker/undefined_uses.h"

namespace gridstride::worker {
namespace {

using protocol::unpack;

Result call(void* object, std::uint64_t count, std::string_view payload) {
  std::vector<std::uint64_t> sizes(count);
  payload.remove_prefix(payload.copy(reinterpret_cast<char*>(sizes.data()), count * 8));
  std::vector<std::string> arguments;
  for (const std::uint64_t size : sizes) {
    arguments.emplace_back(payload.substr(0, size));
    payload.remove_prefix(size);
  }
  const auto result = callFunction(object, std::string(payload), arguments);
  std::fflush(stdout);
  checkGpu();
  return {result.has_value(), result.value_or("")};
}

// Returns only if there is no main.
void runMain(void* object, std::string& words) {
  std::vector<char*> arguments;
  for (std::size_t at = 0; at < words.size(); at = words.find('\0', at) + 1) {
    arguments.push_back(&words[at]);
  }
  const int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  const auto entry = reinterpret_cast<int (*)(int, char**, char**)>(dlsym(object, "main"));
  if (entry == nullptr) return;
  program_invocation_name = program_invocation_short_name = arguments.front();
  std::exit(entry(count, arguments.data(), environ));
}

Result obey(void* object, Packet& command) {
  const protocol::Header& header = command.header;
  if (unpack<protocol::ListFunctions>(header)) return {0, listFunctions(object, command.payload)};
  if (const auto buffer = unpack<protocol::MakeHostBuffer>(header))
    return {mapHostBuffer(buffer->bytes)};
  if (const auto function = unpack<protocol::CallFunction>(header)) {
    return call(object, function->argumentCount, command.payload);
  }
  if (unpack<protocol::RunMain>(header)) {
    runMain(object, command.payload);
  } else if (unpack<protocol::FlushOutput>(header)) {
    std::fflush(stdout);
  } else if (unpack<protocol::Finish>(header)) {
    std::exit(0);
  } else {
    return obeyOnGpu(command);
  }
  return {};
}

void* load(const char* library) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_GLOBAL);
  if (handle == nullptr) {
    std::fprintf(stderr, "%s\n", dlerror());
    _exit(127);
  }
  return handle;
}

[[noreturn]] void serve(const char* objectPath, const char* standIn, bool virtualClocks) {
  dup2(protocol::kOutput, STDOUT_FILENO);
  dup2(protocol::kErrorOutput, STDERR_FILENO);
  close(protocol::kOutput);
  close(protocol::kErrorOutput);
  handleSignals();
  {
    const OwnHeap own;
    // As on a terminal, so that what was printed before a crash is seen.
    std::setvbuf(stdout, static_cast<char*>(std::malloc(BUFSIZ)), _IOLBF, BUFSIZ);
    lasting<DebugInfo>().open(objectPath);
  }
  if (*standIn != '\0') {
    load(standIn);
    checkHeap();
    tellOfRealClocks();
  } else if (const int error = openGpu(); error != 0) {
    std::fprintf(stderr, "the GPU cannot be used: its driver gives error %d\n", error);
    _exit(127);
  }
  // All that can go wrong before this first request is the grader's fault, and after it is not.
  const Packet first = exchange(protocol::pack(protocol::Ready{}));
  const auto terms = unpack<protocol::Load>(first.header).value_or(protocol::Load{});
  if (terms.onlyProves != 0) startProving();
  if (terms.marksUnfilled != 0) markUnfilledBlocks();
  tellsOfUnfilled = terms.tellsOfUnfilled != 0;
  if (virtualClocks) {
    useVirtualClocks();
    useFixedRandomness();
  }
  void* object = *objectPath != '\0' ? load(objectPath) : nullptr;
  for (Result result;;) {
    Packet command =
        exchange(protocol::pack(protocol::Ready{result.word, result.gpuStatus}), result.payload);
    result = obey(object, command);
  }
}

}  // namespace
}  // namespace gridstride::worker

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fputs("This program is started by the grader.\n", stderr);
    return 2;
  }
  gridstride::worker::serve(argv[1], argv[2], std::strcmp(argv[3], "virtual") == 0);
}
