#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cuda/graphs/graph.h"

namespace gridstride::cuda {

// A graph that streams are being captured into.
struct Capture {
  std::uint64_t id = 0;
  Handle graph = 0;
  bool madeItsGraph = false;
  protocol::CaptureMode mode = protocol::CaptureMode::Global;
  std::uint32_t thread = 0;
  StreamId origin = kDefaultStream;
  SourceLine where;
  bool invalid = false;

  // What the next node of each of its streams depends on, and what waiting for each event adds.
  std::map<StreamId, std::vector<protocol::Edge>> next;
  std::map<Handle, std::vector<protocol::Edge>> events;
  std::vector<Handle> dropped;  // from `next` by the program, so they need no join

  void dependOn(StreamId stream, const std::vector<protocol::Edge>& edges);
};

// The captures under way, and what they forbid. A refusal is reported, and invalidates the captures
// that it is about. Each call's stream must have been chosen.
class Captures {
 public:
  explicit Captures(State& state) : state_(state) {}

  Capture& begin(Capture capture);
  void end(Capture& capture);
  void endAll();
  Capture* of(StreamId stream);
  Capture* withId(std::uint64_t id);
  Capture* into(Handle graph);

  // The stream of protocol::kDraftStream.
  StreamId draftStream();
  // Work in it is kept, and not run.
  bool keeps(StreamId stream) { return stream == draft_ || of(stream) != nullptr; }

  // Nothing, if it is to run.
  std::optional<Status> keep(Call& call, const Operation& operation);
  // In a stream that is being captured.
  void keep(Call& call, NodeContents contents);

  // Of anything that is to be queued or captured.
  std::optional<Status> refusalInStream(const Call& call);
  // Of what can be queued, but not captured.
  std::optional<Status> refusalOfUncapturable(const Call& call);
  // Of what may wait for the device, or changes memory behind a graph's back.
  std::optional<Status> refusalOfUnsafe(const Call& call);
  std::optional<Status> refusalOfWait(const Call& call);  // for the call's stream
  std::optional<Status> refusalOfDeviceWait(const Call& call);
  std::optional<Status> refusalOfWait(const Call& call, const Event& event);
  bool blocksDefaultStream(const Capture& capture) const;
  bool blockDefaultStream() const;

  Status refuse(Capture& capture, const Call& call, Status status, Message message, Message advice);

  std::map<std::uint32_t, protocol::CaptureMode> threadModes;  // global, if it has none

 private:
  template <class Concerns>
  std::optional<Status> refuseEach(const Call& call, Status status, Concerns concerns);

  State& state_;
  std::map<std::uint64_t, Capture> captures_;
  std::uint64_t begun_ = 0;
  std::optional<StreamId> draft_;
};

// "cudaMalloc", "a kernel launch".
Message subjectOf(const Call& call);

// The mistake that leaves the program without its graph.
Finding lostCapture(const Call& call, Status status, Message message, Message advice);

}  // namespace gridstride::cuda
