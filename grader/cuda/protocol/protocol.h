#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <typeinfo>

// What passes between the grader and a worker, over a stream socket. Each packet is a Header, which
// holds one of the structs of messages.h, and `size` bytes of payload. The worker sends a request;
// the grader gives it any number of directives and then the reply. Only the worker speaks first,
// and it carries calls and bytes, never verdicts.
namespace gridstride::protocol {

// The worker's descriptors.
inline constexpr int kSocket = 3, kSharedFile = 4, kOutput = 5, kErrorOutput = 6;

inline constexpr std::size_t kMaxPayload = std::size_t{1} << 20;
inline constexpr std::size_t kMaxFileName = 4096;

// A message is made of these and of enums as wide, so any bytes are a value of its type. Where not
// every value is allowed, it has a valid(), which the grader asks on arrival.
using Word = std::uint64_t;
using Flag = Word;  // true unless it is 0

struct Header {
  std::uint32_t op = 0;  // says what `body` holds
  std::uint32_t size = 0;
  std::int32_t status = 0;
  std::uint32_t thread = 0;
  std::uint32_t file = 0, line = 0;  // the student's, or 0
  std::uint64_t endsRequest = 0;     // it is a reply or a command, and no directive
  std::uint64_t hostSteps = 0;
  std::uint64_t busyNanoseconds = 0;  // the host code's processor time since the last request
  Flag perThreadStream = 0;           // the call is one for which stream 0 is the thread's own
  Word body[18] = {};
  char name[56] = {};  // of the call
};

// It fits, and has no padding that would carry other bytes along.
template <class T>
concept Body = sizeof(T) <= sizeof(Header::body) &&
               (std::is_empty_v<T> || std::has_unique_object_representations_v<T>);

// A hash of the type's mangled name, which is the same for every compiler. So no list numbers them.
template <Body T>
std::uint32_t opOf() {
  std::uint32_t hash = 2166136261;
  for (const char* c = typeid(T).name(); *c != '\0'; ++c) hash = (hash ^ *c) * 16777619;
  return hash;
}

template <Body T>
Header pack(const T& body) {
  Header header{.op = opOf<T>()};
  if constexpr (!std::is_empty_v<T>) std::memcpy(header.body, &body, sizeof body);
  return header;
}

// Nothing if the header holds another type, or a value that is not valid.
template <Body T>
std::optional<T> unpack(const Header& header) {
  if (header.op != opOf<T>()) return {};
  T body{};
  if constexpr (!std::is_empty_v<T>)
    std::memcpy(static_cast<void*>(&body), header.body, sizeof body);
  if constexpr (requires { body.valid(); }) {
    if (!body.valid()) return {};
  }
  return body;
}

// The reply to a request that names no other.
struct Nothing {};

template <class T>
typename T::Reply replyTo(const T*);
Nothing replyTo(...);
template <class T>
using ReplyTo = decltype(replyTo(static_cast<const T*>(nullptr)));

}  // namespace gridstride::protocol

// What the worker exports to the stand-in.
extern "C" {

// Sends a request, with the student's line unless it has one. `header` becomes the reply, and as
// much of its payload as fits goes to `reply`.
void gridstrideRequest(gridstride::protocol::Header* header, const void* payload, void* reply,
                       std::size_t replyCapacity);

// Fills in the file and line of the student's nearest frame.
void gridstrideLocate(gridstride::protocol::Header* header);

extern std::uint64_t gridstrideHostSteps;
}
