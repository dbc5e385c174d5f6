#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>

#include "cuda/state.h"

namespace gridstride::cuda {

// A request that is being carried out: its own fields, and these.
template <class T>
struct Request : T {
  Call& call;
  const std::string& payload;
  protocol::ReplyTo<T> reply{};
  std::string replyPayload;
};

// What a call does once the host has seen a kernel's fault.
enum class AfterFault : std::uint8_t { Fails, GoesOn };

template <class T>
Status dispatch(Status (*function)(State&, Request<T>&), State& state, Request<T>& request) {
  if constexpr (std::is_base_of_v<protocol::OnStream, T>) {
    if (!state.chooseStream(request.stream, request.call)) return Status::InvalidResourceHandle;
  }
  if constexpr (std::is_base_of_v<protocol::OnEvent, T>) {
    if (!state.hasEvent(request.event, request.call)) return Status::InvalidResourceHandle;
  }
  return function(state, request);
}

struct Handler {
  // With no kind it is no call of the student's: it is not logged, takes no time, and goes on.
  template <class T>
  Handler(Status (*function)(State&, Request<T>&), std::optional<CallKind> kind = {},
          AfterFault afterFault = AfterFault::Fails)
      : op(protocol::opOf<T>()), kind(kind) {
    const bool isCall = kind.has_value(), fails = afterFault == AfterFault::Fails;
    carryOut = [function, isCall, fails](State& state, const Packet& packet, Call& call) {
      Request<T> request{packet.as<T>(), call, packet.payload};
      const auto refusal = isCall ? state.refusalOf(call, fails) : std::nullopt;
      call.status = refusal ? *refusal : dispatch(function, state, request);
      return Packet{protocol::pack(request.reply), std::move(request.replyPayload)};
    };
  }

  std::uint32_t op;
  std::optional<CallKind> kind;
  std::function<Packet(State&, const Packet&, Call&)> carryOut;  // gives the reply
};

// By op.
std::map<std::uint32_t, Handler>& allHandlers();

// Carries out a call as another request. Its status is left in the call.
template <class T>
protocol::ReplyTo<T> carryOutAs(State& state, Call& call, const T& request) {
  const Handler& handler = allHandlers().at(protocol::opOf<T>());
  return handler.carryOut(state, Packet{protocol::pack(request)}, call)
      .template as<protocol::ReplyTo<T>>();
}

// A file of handlers ends with: const Handlers kMyCalls{{allocate, CallKind::Allocate}, ...};
struct Handlers {
  Handlers(std::initializer_list<Handler> handlers);
};

// Carries out requests until the worker is Ready, and gives that packet. Throws Stop, WorkerGone or
// ProtocolViolation instead if it never is, and Error at what the grader lacks.
Packet serve(State& state);

}  // namespace gridstride::cuda
