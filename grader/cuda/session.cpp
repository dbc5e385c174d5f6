#include "cuda/session.h"

#include <fmt/core.h>

#include "base/causes.h"
#include "base/error.h"
#include "base/text.h"
#include "cuda/calls/request.h"
#include "cuda/checks/check.h"
#include "cuda/protocol/gpu.h"
#include "cuda/session/conclusion.h"
#include "cuda/session/function_list.h"
#include "cuda/session/worker_process.h"

namespace gridstride::cuda {

using protocol::kMaxPayload;

class Session::Impl {
 public:
  explicit Impl(SessionOptions given)
      : options(std::move(given)), process(options), state(options, process) {
    if (!options.onMissingFile) return;
    state.options.onMissingFile = [this, provide = options.onMissingFile](const std::string& name) {
      provide(name);
      process.refreshFiles();
    };
  }

  // Runs something that talks to the worker, unless that is gone. False if it is gone afterwards.
  template <class Talk>
  bool converse(Talk talk) {
    if (gone) return false;
    gone = true;
    try {
      talk();
      gone = false;
    } catch (const Stop& stop) {
      // A status above 128 is a signal's, by which the worker is about to end itself.
      end(stop.ending, stop.ending.status > 128 && letWorkerEnd());
    } catch (const WorkerGone&) {
      end({}, true);
    } catch (const ProtocolViolation&) {
      end(rejectViolation(state), false);
    }
    choose();
    return !gone;
  }

  // The program has ended of its own accord.
  void noteEnd() {
    state.notify(&Check::onEnd, ending);
    choose();
  }

  // Gives the worker a command, and serves it until it has the result.
  template <class Command>
  Answer<protocol::Ready> command(const Command& command, std::string_view payload = {}) {
    if (payload.size() > kMaxPayload) throw Error("the arguments are larger than 1 MiB");
    state.notify(&Check::onResume);
    state.channel.reply(protocol::pack(command), payload);
    Packet ready = serve(state);
    return {ready.as<protocol::Ready>(), std::move(ready.payload)};
  }

  bool onGpu() const { return options.backend == Backend::Gpu; }

  SessionOptions options;
  WorkerProcess process;
  State state;
  Ending ending;
  std::vector<Finding> shown, cautions;
  bool gone = false;

 private:
  void choose() {
    shown = firstCauses(state.findings, Scope::Program);
    cautions = takeCautions(shown);
  }

  // A crashing worker flushes its output once its report is answered.
  bool letWorkerEnd() {
    try {
      state.channel.reply({});
      return true;
    } catch (const WorkerGone&) {
      return false;
    }
  }

  void end(const std::optional<Ending>& stop, bool patient) {
    const sandbox::Outcome outcome = process.end(patient);
    ending = conclude(state, outcome, stop, process.output(2));
  }
};

Session::Session(SessionOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {
  impl_->process.start(impl_->state.sharedFile.descriptor());
  if (!impl_->converse([&] { serve(impl_->state); }) && !ending().wallClock) {
    throw Error("the worker did not start: " + printable(trim(standardError())) +
                (findings().empty() ? "" : " (" + findings().front().message.text() + ")"));
  }
  const protocol::Load load{.marksUnfilled = impl_->options.findsUndefinedOnHost,
                            .tellsOfUnfilled = impl_->options.wholeProgram,
                            .onlyProves = impl_->options.onlyProves};
  impl_->converse([&] { impl_->command(load); });
}

Session::~Session() = default;

std::vector<HostFunction> Session::functions(const std::string& name) {
  std::vector<HostFunction> found;
  impl_->converse([&] {
    found =
        parseFunctionList(impl_->state, impl_->command(protocol::ListFunctions{}, name).payload);
  });
  return found;
}

HostBuffer Session::hostBuffer(const std::string& name, std::span<const std::byte> contents,
                               const ptx::DebugType& element) {
  HostBuffer buffer{0, contents.size()};
  impl_->converse([&] {
    buffer.address = impl_->command(protocol::MakeHostBuffer{buffer.size}).result;
    if (buffer.address == 0 || !impl_->state.channel.write(buffer.address, contents)) {
      throw ProtocolViolation{};
    }
    impl_->state.hostBuffers.push_back(
        {{protocol::HostObject::Variable, buffer.address, buffer.size}, name, {}, element});
  });
  return buffer;
}

DeviceBuffer Session::deviceBuffer(const std::string& name, std::uint64_t size,
                                   std::span<const std::byte> contents,
                                   const ptx::DebugType& element) {
  if (contents.size() > size) throw Error(fmt::format("{} has more contents than room", name));
  DeviceBuffer buffer{0, size};
  if (impl_->onGpu()) {
    impl_->converse([&] {
      buffer.address = impl_->command(protocol::MakeGpuBuffer{size}).result;
      if (buffer.address == 0) throw Error(fmt::format("the GPU has no room for {}", name));
      for (std::size_t at = 0; at < contents.size(); at += kMaxPayload) {
        impl_->command(protocol::GpuWrite{buffer.address + at},
                       asText(contents).substr(at, kMaxPayload));
      }
    });
    return buffer;
  }
  State& state = impl_->state;
  buffer.allocation =
      state.device.memory().allocate(device::MemoryKind::Device, size, {name, element});
  if (buffer.allocation == nullptr) {
    throw Error(fmt::format("the simulated device has no room for {}", name));
  }
  buffer.allocation->write(0, contents);
  buffer.address = bitsOf(buffer.allocation->base());
  state.addRecord(*buffer.allocation, protocol::Memory::Device).name = name;
  return buffer;
}

std::vector<std::byte> Session::read(const HostBuffer& buffer) {
  std::vector<std::byte> bytes(buffer.size);
  const bool done = impl_->converse([&] {
    const Range all{buffer.address, buffer.address + buffer.size};
    impl_->state.notify(&Check::onHostAccess, all, false, SourceLine{});
    if (!impl_->state.channel.read(buffer.address, bytes)) throw ProtocolViolation{};
  });
  return done ? bytes : std::vector<std::byte>{};
}

std::vector<std::byte> Session::read(const DeviceBuffer& buffer) {
  std::vector<std::byte> bytes;
  const bool done = impl_->converse([&] {
    if (buffer.allocation != nullptr) {
      bytes.assign(buffer.allocation->bytes().begin(), buffer.allocation->bytes().end());
    }
    while (bytes.size() < buffer.size) {
      const std::uint64_t size = std::min<std::uint64_t>(buffer.size - bytes.size(), kMaxPayload);
      const auto piece = impl_->command(protocol::GpuRead{buffer.address + bytes.size(), size});
      if (piece.gpuStatus != 0)
        return bytes.resize(buffer.size);  // after a fault, which is reported
      if (piece.payload.size() != size) throw ProtocolViolation{};
      const auto read = asBytes(piece.payload);
      bytes.insert(bytes.end(), read.begin(), read.end());
    }
  });
  return done ? bytes : std::vector<std::byte>{};
}

Ending Session::call(const HostFunction& function,
                     std::span<const std::vector<std::byte>> arguments) {
  std::string sizes, bytes;
  for (const std::vector<std::byte>& argument : arguments) {
    const std::uint64_t size = argument.size();
    sizes += asText(std::as_bytes(std::span(&size, 1)));
    bytes += asText(argument);
  }
  impl_->converse([&] {
    const auto result =
        impl_->command(protocol::CallFunction{arguments.size()}, sizes + bytes + function.symbol);
    if (result.result == 0) {
      impl_->state.stop(
          {.code = Code::MissingFunction,
           .message = msg("session.other-arguments",
                          {{"function", function.name}, {"parameters", function.parameters}}),
           .where = function.where,
           .advice = msg("session.advice.other-arguments")},
          Ending::Kind::Crashed);
    }
    const auto value = asBytes(result.payload);
    impl_->ending = {.value = {value.begin(), value.end()}};
    if (impl_->state.printed.empty() && impl_->state.printedErrors.empty()) return;
    impl_->state.flushPrinted();
    impl_->command(protocol::FlushOutput{});
  });
  return ending();
}

Ending Session::runMain(std::span<const std::string> arguments) {
  std::string words;
  for (const std::string& argument : arguments) words += argument + '\0';
  if (words.empty()) throw Error("a program needs a name");
  impl_->converse([&] {
    impl_->command(protocol::RunMain{}, words);
    impl_->state.stop({.code = Code::MissingFunction,
                       .message = msg("session.no-main"),
                       .advice = msg("session.advice.no-main")},
                      Ending::Kind::Crashed, 1);
  });
  Ending& ending = impl_->ending;
  if (ending.kind != Ending::Kind::Exited) return ending;
  const bool orderly = impl_->state.exit.has_value();
  if (orderly && !ending.where) ending.kind = Ending::Kind::Returned;
  impl_->noteEnd();
  return ending;
}

void Session::finish() {
  if (impl_->gone) return;
  const Ending before = ending();
  impl_->converse([&] {
    impl_->command(protocol::Finish{});
    throw ProtocolViolation{};
  });
  if (ending().kind != Ending::Kind::Exited) return;
  impl_->ending = before;
  impl_->noteEnd();
}

const Ending& Session::ending() const { return impl_->ending; }
const std::vector<Finding>& Session::findings() const { return impl_->shown; }
const std::vector<Finding>& Session::cautions() const { return impl_->cautions; }
const std::string& Session::standardOutput() const { return impl_->process.output(1); }
const std::string& Session::standardError() const { return impl_->process.output(2); }

const std::vector<Call>& Session::log() const { return impl_->state.log; }
bool Session::logTruncated() const { return impl_->state.logTruncated; }
device::Device* Session::device() { return impl_->onGpu() ? nullptr : &impl_->state.device; }

}  // namespace gridstride::cuda
