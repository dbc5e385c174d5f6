#include "cuda/worker/link.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/write_all.h"
#include "cuda/worker/clocks.h"
#include "cuda/worker/heap.h"
#include "cuda/worker/host_objects.h"
#include "cuda/worker/mappings.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/proof.h"
#include "cuda/worker/signals.h"
#include "cuda/worker/steps.h"
#include "cuda/worker/undefined_uses.h"
#include "cuda/worker/watch.h"

std::uint64_t gridstrideHostSteps = 0;

namespace gridstride::worker {
namespace {

using protocol::Header;
using protocol::pack;
using protocol::unpack;

thread_local int turns = 0;
thread_local std::uint32_t threadNumber = 0;
std::uint32_t threadsSeen = 0;
std::uint64_t turnEnded = 0, sinceRequest = 0;  // processor time, leaving out the turns
std::atomic<bool> stuck = false;

// Only an unconfined program can fork. Its child has no device, and leaves the socket alone.
bool forked = false;
[[gnu::constructor]] void noticeForks() {
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

// A program that closes the socket has cut itself off from the device, and cannot go on.
[[noreturn]] void lostGrader() { endProcess(SIGPIPE); }

void send(Header header, std::string_view payload) {
  header.size = payload.size();
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  if (!writeAll(protocol::kSocket, bytes += payload)) lostGrader();
}

void receiveBytes(void* to, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t got = ::read(protocol::kSocket, static_cast<char*>(to) + done, size - done);
    if (got == 0 || (got < 0 && errno != EINTR)) lostGrader();
    done += std::max<ssize_t>(got, 0);
  }
}

Packet receive() {
  Packet message;
  receiveBytes(&message.header, sizeof message.header);
  message.payload.resize(message.header.size);
  receiveBytes(message.payload.data(), message.payload.size());
  return message;
}

void sendWithLine(Header header, Line where, std::string_view payload) {
  header.file = where.file;
  header.line = where.line;
  send(header, payload);
}

Line lineOfCall(std::uint64_t returnAddress) {
  return lasting<DebugInfo>().lineAt(returnAddress - 1);
}

void describe(std::uint64_t address) {
  HostObject object;
  if (const auto block = blockNear(address); !block) {
    object = variableAt(address).value_or(HostObject{});
    if (proving && object.size == 0 && isOnStack(address)) giveUpProof();
  } else if (address - block->base <= block->size) {
    using enum protocol::HostObject;
    object = {{block->freedAt != 0 ? FreedHeap : Heap, block->base, block->size},
              "",
              lineOfCall(block->madeAt)};
  }
  sendWithLine(pack<protocol::Described>(object), object.where, object.name);
}

void findBlock(std::uint64_t address) {
  using Reply = protocol::FindBlock::Reply;
  const auto block = blockNear(address);
  if (proving) giveUpProof();  // optimised code keeps no pointer's name
  if (!block) return send(pack(Reply{}), {});
  const HostObject pointer = variablePointingAt(block->base).value_or(HostObject{});
  const Line freed = lineOfCall(block->freedAt);
  sendWithLine(pack(Reply{true, block->freedAt != 0, block->base, block->size, pointer.targetSize,
                          freed.file, freed.line}),
               lineOfCall(block->madeAt), pointer.name);
}

struct Printed {
  std::string output, errorOutput;
};

void carryOut(const Packet& directive, Printed& printed) {
  const Header& header = directive.header;
  const std::string& payload = directive.payload;
  const std::span ranges(reinterpret_cast<const Poisoned*>(payload.data()),
                         payload.size() / sizeof(Poisoned));
  if (const auto read = unpack<protocol::Read>(header)) {
    std::string bytes(read->bytes, '\0');
    openPages(read->address, read->bytes);
    const bool done = tryCopy(bytes.data(), pointerTo(read->address), bytes.size());
    send(pack(protocol::Done{done}), bytes);
  } else if (const auto write = unpack<protocol::Write>(header)) {
    openPages(write->address, payload.size());
    const bool done = tryCopy(pointerTo(write->address), payload.data(), payload.size());
    send(pack(protocol::Done{done}), {});
  } else if (const auto asked = unpack<protocol::Describe>(header)) {
    describe(asked->address);
  } else if (const auto near = unpack<protocol::FindBlock>(header)) {
    findBlock(near->address);
  } else if (const auto map = unpack<protocol::Map>(header)) {
    send(pack(protocol::Value{mapShared(map->offset, map->bytes)}), {});
  } else if (const auto unmap = unpack<protocol::Unmap>(header)) {
    unmapShared(unmap->address);
  } else if (const auto watched = unpack<protocol::Watch>(header)) {
    watch(ranges.first(watched->pageRanges), ranges.subspan(watched->pageRanges));
  } else if (unpack<protocol::SetUndefined>(header)) {
    for (const Poisoned& range : ranges) {
      if (range.poison != 0) openPages(range.begin, range.end - range.begin);
      setUndefined(range, range.begin);
    }
  } else if (const auto sought = unpack<protocol::FindUndefined>(header)) {
    openPages(sought->begin, sought->end - sought->begin);
    const Undefined found = findUndefined(sought->begin, sought->end);
    send(pack(protocol::FindUndefined::Reply{found.overwritten}),
         {reinterpret_cast<const char*>(found.ranges.data()),
          std::min(found.ranges.size(), protocol::kMostPoisoned) * sizeof(Poisoned)});
  } else if (const auto print = unpack<protocol::Print>(header)) {
    (print->toErrorOutput != 0 ? printed.errorOutput : printed.output) += payload;
  }
}

bool accusesHostCode(const Header& header) {
  return unpack<protocol::HostUse>(header) || unpack<protocol::ForbiddenUse>(header) ||
         unpack<protocol::BadIndex>(header) || unpack<protocol::UndefinedUse>(header);
}

Packet converse(Header header, std::string_view payload, Printed& printed) {
  const Turn turn;
  if (threadNumber == 0) threadNumber = ++threadsSeen;
  header.thread = threadNumber;
  chargeLastStore();
  header.hostSteps = gridstrideHostSteps;
  header.busyNanoseconds = std::exchange(sinceRequest, 0);
  if (header.line == 0 && !unpack<protocol::Ready>(header)) {
    gridstrideLocate(&header);
  }
  send(header, payload);
  for (;;) {
    Packet message = receive();
    if (message.header.endsRequest != 0) return message;
    carryOut(message, printed);
  }
}

}  // namespace

Turn::Turn() {
  if (turns++ != 0) return;
  lasting<std::mutex>().lock();
  sinceRequest += processorNanoseconds() - turnEnded;
}

Turn::~Turn() {
  if (turns == 1) {
    turnEnded = processorNanoseconds();
    lasting<std::mutex>().unlock();
  }
  --turns;
}

bool Turn::held() { return turns > 0; }

Packet exchange(Header header, std::string_view payload) {
  constexpr int kInitializationError = 3;
  if (forked) return {{.status = kInitializationError}};
  const OwnHeap own;
  if (proving && accusesHostCode(header)) giveUpProof();
  const int savedErrno = errno;
  decideLoad();
  // A kernel's text goes through the program's own stream, to keep its place among the host's, but
  // not during the turn: another thread may hold the stream and be waiting for the link.
  Printed printed;
  Packet reply = converse(header, payload, printed);
  if (!printed.output.empty()) std::fwrite(printed.output.data(), 1, printed.output.size(), stdout);
  if (!printed.errorOutput.empty()) std::fputs(printed.errorOutput.c_str(), stderr);
  if (stuck.exchange(false)) reportStuck();
  errno = savedErrno;
  return reply;
}

std::uint32_t numberOfFile(std::string_view path) {
  if (forked) return 0;
  send(pack(protocol::NameFile{}), path.substr(0, protocol::kMaxFileName));
  return unpack<protocol::Value>(receive().header).value_or(protocol::Value{}).value;
}

void reportStuck() {
  if (Turn::held()) {
    stuck = true;
    return;
  }
  request(protocol::Stuck{});
  endProcess(SIGXCPU);
}

void endProcess(int signal) {
  if (ftrylockfile(stdout) == 0) fflush_unlocked(stdout);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

}  // namespace gridstride::worker

using namespace gridstride;

void gridstrideRequest(protocol::Header* header, const void* payload, void* reply,
                       std::size_t replyCapacity) {
  const worker::Packet message =
      worker::exchange(*header, {static_cast<const char*>(payload), header->size});
  worker::noteCudaCall();
  *header = message.header;
  if (reply != nullptr) message.payload.copy(static_cast<char*>(reply), replyCapacity);
}

void gridstrideLocate(protocol::Header* header) {
  const worker::OwnHeap own;
  const worker::Turn turn;
  const worker::Line where = worker::lasting<worker::DebugInfo>().studentLine();
  header->file = where.file;
  header->line = where.line;
}
