#pragma once

#include <array>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "cuda/streams/footprint.h"
#include "gridstride/log.h"

namespace gridstride::cuda {

using StreamId = std::uint32_t;
inline constexpr StreamId kDefaultStream = 0, kFirstHiddenStream = 1U << 31;

// A moment in the order of device work: what is certain to be finished by then.
struct Point {
  std::map<StreamId, std::uint64_t> finished;  // how many of each stream's entries
  double time = 0;                             // modelled
};

// An entry of a stream: a piece of work, or only a place such as an event's.
struct Entry {
  StreamId stream = kDefaultStream;
  std::uint64_t position = 0;  // from 1
  // The first entry of the default stream that comes after it. So a point need not list each of
  // thousands of blocking streams.
  std::uint64_t impliedBy = UINT64_MAX;
};

bool isBefore(const Entry& entry, const Point& point);

// Something queued in a stream.
struct Work {
  Message what;  // "the kernel scale", "cudaMemcpyAsync"
  SourceLine where;
  Footprint footprint;
  bool watched = false;  // host code must keep off its footprint
  StreamId stream = kDefaultStream;
  Entry entry;                             // once it is in the schedule
  std::vector<SourceLine> undefinedReads;  // its `uninitialized-read` findings
  CallKind kind = CallKind::Other;
  std::vector<FootprintTracker::Clash> clashes;  // of a kernel, with work in other streams
  FootprintTracker::Lines firstLines;            // of a kernel
  bool staged = false;  // an upload of pageable memory, by a call that seems to wait for it
  std::uint32_t graphLaunch = 0;  // as the call's
  SourceLine graphLaunchedAt;

  static Work of(const Call& call) {
    return {.what = Message::plain(call.name),
            .where = call.where,
            .stream = call.stream,
            .kind = call.kind,
            .staged = call.pageable && !call.async && call.direction == Direction::HostToDevice,
            .graphLaunch = call.graphLaunch,
            .graphLaunchedAt = call.graphLaunchedAt};
  }
};

// All that they touch.
Footprint footprintOf(std::span<const Work* const> works);

// What does one piece of work at a time.
enum class Engine : std::uint8_t { Compute, Upload, Download, None };

// The simulator carries out each piece of work as it is queued. This keeps what a GPU would really
// promise: which pieces are in order, and which may be unfinished for all that the host knows.
class Schedule {
 public:
  Schedule() { streams_[kDefaultStream]; }

  // A blocking stream and the default stream wait for each other's earlier work.
  StreamId addStream(bool blocking);
  StreamId addHiddenStream();  // non-blocking, and not counted among the program's
  void removeStream(StreamId stream);
  void removeAllStreams();  // but the default one; their work must have finished
  bool has(StreamId stream) const;
  bool isBlocking(StreamId stream) const { return has(stream) && streams_.at(stream).blocking; }
  std::size_t streamCount() const { return streams_.size(); }

  Point tailOf(StreamId stream) const;  // what new work in the stream would come after
  // What waiting for the stream waits for. An idle one does not wait for the default stream.
  Point endOf(StreamId stream) const;
  Point everything() const;
  void join(Point& point, const Point& other) const;

  // Unfinished work that may run at the same time as new work in the stream.
  std::vector<const Work*> unorderedWith(StreamId stream) const;
  std::vector<const Work*> unfinishedWork() const;

  Interval enqueue(Work work, Engine engine, double duration, double now);

  // Queues nothing but a place in the stream, and after `awaited`.
  Point addPoint(StreamId stream, double now, const Point& awaited = {});

  // The host has learnt that the point is past.
  void reach(const Point& point);
  Entry lastEntryOf(StreamId stream) const { return streams_.at(stream).last; }
  bool isKnownPast(const Entry& entry) const;

  std::vector<Work*> watchedWork();
  void stopWatching(Work& work);
  void stopWatching(const Point& upTo);  // the host may have learnt of it unseen

  // Whether watchedWork() has changed since this was last asked.
  bool takeWatchChange();

 private:
  struct Stream {
    bool blocking = true, removed = false;
    Point tail;
    Entry last;
    std::deque<Work> unfinished;
  };

  std::map<StreamId, Stream> streams_;
  Point known_;  // to the host
  StreamId lastStream_ = kDefaultStream, nextHidden_ = kFirstHiddenStream;
  std::array<double, 4> engineFree_ = {};
  bool watchChanged_ = false;
};

}  // namespace gridstride::cuda
