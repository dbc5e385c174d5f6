#include "cuda/libraries/host_operands.h"

#include <algorithm>
#include <csignal>
#include <utility>
#include <vector>

#include "cuda/checks/check.h"
#include "cuda/libraries/placement.h"
#include "cuda/protocol/watch.h"

namespace gridstride::cuda {
namespace {

using library::Operand;

[[noreturn]] void crashInLibrary(State& state, const Call& call, Finding finding) {
  finding.where = call.where;
  state.stop(std::move(finding), Ending::Kind::Crashed, 128 + SIGSEGV);
}

[[noreturn]] void crashAtNoMemory(State& state, const Call& call, const Operand& operand) {
  crashInLibrary(state, call,
                 {.code = Code::Crash,
                  .message = msg("library.no-memory", {{"call", call.name},
                                                       {"name", operand.name.data()},
                                                       {"null", operand.address == 0}}),
                  .advice = msg("library.advice.no-memory")});
}

// Gives how many bytes are the object's own from the address on, or 0 if that is not known.
std::uint64_t checkOnHost(State& state, const Call& call, const Operand& operand, bool writes) {
  const char* name = operand.name.data();
  if (isDeviceAddress(operand.address)) {
    crashInLibrary(state, call,
                   {.code = Code::DevicePointerOnHost,
                    .message = msg("library.device-pointer", {{"call", call.name}, {"name", name}}),
                    .advice = writes ? msg("library.advice.host-generator")
                                     : msg("library.advice.host-mode")});
  }
  const double bytes = elementsOf(operand) * double(sizeOf(operand.type));
  std::uint64_t room = 0;
  if (const HostObject object =
          operand.untyped != 0 ? state.hostObjectAt(operand.address) : HostObject{};
      object.kind != protocol::HostObject::Unknown) {
    room = object.size - std::min(object.size, operand.address - object.base);
    const Message array = nameOfHostArray(object.name, object.where);
    if (object.kind == protocol::HostObject::FreedHeap) {
      crashInLibrary(state, call,
                     {.code = Code::UseAfterFree,
                      .message = msg("copy.after-free", {{"call", call.name}, {"name", array}}),
                      .advice = msg("copy.advice.after-host-free")});
    }
    if (bytes > double(room)) {
      Finding finding{
          .code = Code::OutOfBounds,
          .message = msg("library.host-overrun", {{"call", call.name},
                                                  {"writes", writes},
                                                  {"bytes", std::uint64_t(std::min(bytes, 0x1p63))},
                                                  {"name", name},
                                                  {"array", array},
                                                  {"room", room}}),
          .where = call.where,
          .advice = writes ? msg("library.advice.count") : msg("library.advice.scalar-type")};
      if (writes) crashInLibrary(state, call, std::move(finding));
      state.report(std::move(finding));
    }
  }
  requireRoomForOperand(state, call, elementsOf(operand));
  state.notify(&Check::onHostAccess, Range{operand.address, operand.address + std::uint64_t(bytes)},
               writes, call.where);
  return room;
}

bool allZero(std::span<const std::byte> bytes) {
  return std::ranges::count(bytes, std::byte{}) == std::ssize(bytes);
}

}  // namespace

void readHostScalar(State& state, const Call& call, const Operand& scalar,
                    std::span<std::byte> bytes) {
  const std::uint64_t room = checkOnHost(state, call, scalar, false);
  if (!state.channel.read(scalar.address, bytes)) crashAtNoMemory(state, call, scalar);

  // The low half of a round number is zero, so one of a wider type switches the product off.
  std::vector<std::byte> rest(bytes.size());
  if (scalar.name[0] != 'a' || room != 2 * bytes.size() || !allZero(bytes) ||
      !state.channel.read(scalar.address + bytes.size(), rest) || allZero(rest)) {
    return;
  }
  state.report({.code = Code::Caution,
                .message = msg("library.alpha-too-wide",
                               {{"call", call.name}, {"bytes", bytes.size()}, {"room", room}}),
                .where = call.where,
                .advice = msg("library.advice.scalar-type")});
}

void checkHostOutput(State& state, const Call& call, const Operand& output) {
  if (output.lies == library::Lies::OnHost) checkOnHost(state, call, output, true);
  requireRoomForOperand(state, call, elementsOf(output));
  state.charge(elementsOf(output), call.where);
}

void writeHostOutput(State& state, const Call& call, const Operand& output,
                     std::span<const std::byte> bytes) {
  if (!state.channel.write(output.address, bytes)) crashAtNoMemory(state, call, output);
  if (!state.options.findsUndefinedOnHost) return;
  const protocol::Poisoned defined{output.address, output.address + bytes.size(), 0};
  state.channel.send(protocol::SetUndefined{}, asText(std::as_bytes(std::span(&defined, 1))));
}

}  // namespace gridstride::cuda
