#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuda/protocol/messages.h"
#include "device/device.h"

namespace gridstride::cuda {

// The conversation with a worker is over. These never leave the Session.
struct WorkerGone {};
struct ProtocolViolation {};

// The bytes to and from a worker. read() and write() throw WorkerGone if they cannot do all.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual void read(std::span<char> bytes) = 0;
  virtual void write(std::span<const char> bytes) = 0;

  // The worker's memory, without its help. False unless all of it was moved, for whatever reason.
  virtual bool readMemory(std::uint64_t /*address*/, std::span<std::byte> /*bytes*/) {
    return false;
  }
  virtual bool writeMemory(std::uint64_t /*address*/, std::span<const std::byte> /*bytes*/) {
    return false;
  }
};

struct Packet {
  protocol::Header header;
  std::string payload;

  template <class T>
  bool is() const {
    return header.op == protocol::opOf<T>();
  }
  template <class T>
  T as() const {
    const std::optional<T> body = protocol::unpack<T>(header);
    if (!body) throw ProtocolViolation{};
    return *body;
  }
};

// The worker's answer to a directive.
template <class T>
struct Answer : T {
  std::string payload;
  SourceLine where;
};

// A heap block, a variable or a Session::hostBuffer.
struct HostObject : protocol::Described {
  std::string name;
  SourceLine where;
  ptx::DebugType element;
};

// From malloc or new, with what the student's code calls it if that is known.
struct HeapBlock {
  std::uint64_t base = 0, size = 0, elementSize = 0;
  std::string name;
  SourceLine madeAt;
  std::optional<SourceLine> freedAt;
};

// The grader's end of the protocol. The student's code can write anything to the socket, so what
// breaks the protocol's bounds throws ProtocolViolation, and the rest is believed only about the
// worker.
class Channel {
 public:
  Channel(Transport& transport, device::SourceNamer namer)
      : transport_(transport), namer_(std::move(namer)) {}

  // The next request. Its name is printable.
  Packet receive();

  // Ends the request, with a reply or a command.
  void reply(protocol::Header header, std::string_view payload = {});

  template <class Directive>
  void send(const Directive& directive, std::string_view payload = {}) {
    transmit(protocol::pack(directive), payload);
  }

  template <class Directive, class Reply = typename Directive::Reply>
  Answer<Reply> ask(const Directive& directive, std::string_view payload = {}) {
    send(directive, payload);
    Packet packet = receive();
    return {packet.as<Reply>(), std::move(packet.payload),
            lineOf(packet.header.file, packet.header.line)};
  }

  SourceLine lineOf(std::uint64_t file, std::uint64_t line) const;

  // The worker's memory. False if some of the range is not mapped so.
  bool read(std::uint64_t address, std::span<std::byte> bytes);
  bool write(std::uint64_t address, std::span<const std::byte> bytes);
  bool isReadable(std::uint64_t address);
  std::uint64_t pointerAt(std::uint64_t address);  // 0 if it cannot be read
  HostObject describe(std::uint64_t address);
  std::optional<HeapBlock> blockNear(std::uint64_t address);

 private:
  void transmit(protocol::Header header, std::string_view payload);

  Transport& transport_;
  device::SourceNamer namer_;
  std::vector<std::string> files_;
  bool workerWaits_ = false;  // it has carried out all that it was sent, so its memory is settled
};

inline std::string_view asText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::span<const std::byte> asBytes(std::string_view text) {
  return std::as_bytes(std::span(text));
}

}  // namespace gridstride::cuda
