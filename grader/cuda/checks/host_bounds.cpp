// `out-of-bounds` and `use-after-free` by host code.
#include "cuda/checks/host_bounds.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/protocol/watch.h"
#include "device/memory/naming.h"

namespace gridstride::cuda {
namespace {

Message nameOfBlock(const HeapBlock& block) { return nameOfHostArray(block.name, block.madeAt); }

Finding outside(Message element, bool write, Message name, Message extent, Message advice) {
  return {.code = Code::OutOfBounds,
          .message = msg("fault.outside", {{"element", std::move(element)},
                                           {"writes", write},
                                           {"name", std::move(name)},
                                           {"extent", std::move(extent)}}),
          .advice = std::move(advice)};
}

Finding usedAfterFree(Message element, bool write, const SourceLine& freedAt) {
  Finding finding{
      .code = Code::UseAfterFree,
      .message = msg("fault.after-free", {{"element", std::move(element)}, {"writes", write}}),
      .advice = msg("copy.advice.after-host-free")};
  relate(finding, freedAt, msg("allocation.role.free"));
  return finding;
}

Finding onDevice(State& state, const device::Allocation* near, std::uint64_t address, bool write) {
  Finding finding{.code = Code::DevicePointerOnHost,
                  .message = msg("fault.device-memory", {{"writes", write}}),
                  .details = {msg("fault.device-pointer-is-an-address")}};
  if (near == nullptr) return finding;
  finding.message = msg("fault.device-element",
                        {{"element", state.elementOf(*near, address)}, {"writes", write}});
  relate(finding, near->label.allocatedAt, msg("allocation.role.allocation"));
  return finding;
}

Finding nearAllocation(State& state, const device::Allocation& near, std::uint64_t address,
                       bool write) {
  const Message element = state.elementOf(near, address);
  const auto& freedAt = near.freedAt();
  Finding finding = freedAt ? usedAfterFree(element, write, *freedAt)
                            : outside(element, write, state.nameOf(near), device::extentOf(near),
                                      msg("fault.advice.outside-allocation"));
  relate(finding, near.label.allocatedAt, msg("allocation.role.allocation"));
  return finding;
}

Finding nearBuffer(const HostObject& buffer, std::uint64_t address, bool write) {
  const device::Allocation array(device::MemoryKind::Pinned, device::Address{buffer.base},
                                 buffer.size, {buffer.name, buffer.element});
  return outside(device::elementOf(array, address - buffer.base), write,
                 Message::plain(buffer.name), device::extentOf(array), msg("fault.advice.outside"));
}

Finding nearBlock(const HeapBlock& block, std::uint64_t address, bool write) {
  const Message element = elementOf(block, address);
  const bool whole = block.elementSize != 0 && block.size % block.elementSize == 0;
  const Message extent = whole ? msg("memory.elements", {{"count", block.size / block.elementSize}})
                               : msg("memory.bytes", {{"count", block.size}});
  const Message advice =
      address < block.base ? msg("fault.advice.before-block") : msg("fault.advice.outside-block");
  Finding finding = block.freedAt ? usedAfterFree(element, write, *block.freedAt)
                                  : outside(element, write, nameOfBlock(block), extent, advice);
  relate(finding, block.madeAt, msg("allocation.role.allocation"));
  return finding;
}

Status forbiddenUse(State& state, Request<protocol::ForbiddenUse>& use) {
  if (auto finding = strayAccess(state, use.address, use.wrote != 0)) {
    finding->where = use.call.where;
    state.report(std::move(*finding));
  }
  return Status::Success;
}

// The first bound of a type such as 'int [4][8]'; 0 if the array has a variable length.
std::uint64_t boundIn(std::string_view type) {
  type.remove_prefix(std::min(type.find('[') + 1, type.size()));
  std::uint64_t bound = 0;
  std::from_chars(type.data(), type.data() + type.size(), bound);
  return bound;
}

Status badIndex(State& state, Request<protocol::BadIndex>& request) {
  const auto index = static_cast<std::int64_t>(request.index);
  state.report(
      {.code = Code::OutOfBounds,
       .message = msg("fault.bad-index", {{"index", index}, {"count", boundIn(request.payload)}}),
       .where = request.call.where,
       .advice = index < 0 ? msg("fault.advice.before-block") : msg("fault.advice.outside")});
  return Status::Success;
}

const Handlers kBoundsHandlers{forbiddenUse, badIndex};

}  // namespace

Message elementOf(const HeapBlock& block, std::uint64_t address) {
  const auto offset = static_cast<std::int64_t>(address - block.base);
  if (block.name.empty() || block.elementSize == 0) {
    return msg("allocation.byte", {{"offset", offset}, {"name", nameOfBlock(block)}});
  }
  const device::Allocation array(device::MemoryKind::Pinned, device::Address{}, std::uint64_t{0},
                                 {block.name, {.elementSize = block.elementSize}});
  return device::elementOf(array, offset);
}

std::optional<Finding> strayAccess(State& state, std::uint64_t address, bool write) {
  const device::Allocation* near = state.device.memory().nearest(device::Address{address});
  if (isDeviceAddress(address)) return onDevice(state, near, address, write);
  if (const HostObject* buffer = state.hostBufferNear(address)) {
    return nearBuffer(*buffer, address, write);
  }
  if (const auto block = state.channel.blockNear(address)) return nearBlock(*block, address, write);
  if (near != nullptr) return nearAllocation(state, *near, address, write);
  return {};
}

}  // namespace gridstride::cuda
