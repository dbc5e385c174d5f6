#include "cuda/protocol/channel.h"

#include <algorithm>
#include <climits>
#include <cstring>

#include "base/machine_memory.h"

namespace gridstride::cuda {
namespace {

using protocol::kMaxPayload;

constexpr std::size_t kMostFiles = 4096, kLongestName = 200;

}  // namespace

Packet Channel::receive() {
  for (;;) {
    Packet message;
    protocol::Header& header = message.header;
    transport_.read({reinterpret_cast<char*>(&header), sizeof header});
    const std::string_view name(header.name, sizeof header.name);
    const auto isText = [](char c) { return c == '\0' || (c >= ' ' && c <= '~'); };
    if (header.size > kMaxPayload || name.back() != '\0' || !std::ranges::all_of(name, isText)) {
      throw ProtocolViolation{};
    }
    message.payload.resize(header.size);
    transport_.read(message.payload);
    workerWaits_ = true;
    if (!message.is<protocol::NameFile>()) return message;

    const bool isPath =
        header.size <= protocol::kMaxFileName && message.payload.find('\0') == std::string::npos;
    if (!isPath || files_.size() == kMostFiles) throw ProtocolViolation{};
    files_.push_back(namer_ ? namer_(message.payload) : "");
    reply(protocol::pack(protocol::Value{files_.back().empty() ? 0 : files_.size()}));
  }
}

void Channel::transmit(protocol::Header header, std::string_view payload) {
  workerWaits_ = false;
  header.size = payload.size();
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  transport_.write(bytes += payload);
}

void Channel::reply(protocol::Header header, std::string_view payload) {
  header.endsRequest = 1;
  transmit(header, payload);
}

SourceLine Channel::lineOf(std::uint64_t file, std::uint64_t line) const {
  if (file == 0 || file > files_.size() || files_[file - 1].empty() || line > INT_MAX) return {};
  return {files_[file - 1], static_cast<int>(line)};
}

bool Channel::read(std::uint64_t address, std::span<std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += kMaxPayload) {
    const std::size_t size = std::min(bytes.size() - done, kMaxPayload);
    expectMemoryUse(size);
    if (workerWaits_ && transport_.readMemory(address + done, bytes.subspan(done, size))) continue;
    const auto piece = ask(protocol::Read{address + done, size});
    if (piece.succeeded == 0) return false;
    if (piece.payload.size() != size) throw ProtocolViolation{};
    std::memcpy(bytes.data() + done, piece.payload.data(), size);
  }
  return true;
}

bool Channel::write(std::uint64_t address, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += kMaxPayload) {
    const std::string_view piece = asText(bytes).substr(done, kMaxPayload);
    expectMemoryUse(piece.size());
    if (workerWaits_ && transport_.writeMemory(address + done, asBytes(piece))) continue;
    if (ask(protocol::Write{address + done}, piece).succeeded == 0) return false;
  }
  return true;
}

bool Channel::isReadable(std::uint64_t address) {
  return ask(protocol::Read{.address = address, .bytes = 1}).succeeded != 0;
}

std::uint64_t Channel::pointerAt(std::uint64_t address) {
  std::uint64_t value = 0;
  return read(address, std::as_writable_bytes(std::span(&value, 1))) ? value : 0;
}

HostObject Channel::describe(std::uint64_t address) {
  auto found = ask(protocol::Describe{address});
  if (found.kind == protocol::HostObject::Unknown) return {};
  if (address - found.base > found.size) throw ProtocolViolation{};
  if (found.targetSize > INT_MAX) found.targetSize = 0;
  return {found, found.payload.substr(0, kLongestName), found.where};
}

std::optional<HeapBlock> Channel::blockNear(std::uint64_t address) {
  const auto block = ask(protocol::FindBlock{address});
  if (block.found == 0) return {};
  HeapBlock described{block.base, block.size, block.elementSize <= INT_MAX ? block.elementSize : 0,
                      block.payload.substr(0, kLongestName), block.where};
  if (block.freed != 0) described.freedAt = lineOf(block.freedFile, block.freedLine);
  return described;
}

}  // namespace gridstride::cuda
