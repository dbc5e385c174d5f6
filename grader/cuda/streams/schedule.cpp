#include "cuda/streams/schedule.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace gridstride::cuda {
namespace {

// Past this many in a stream, the oldest is forgotten, as if the host had waited for it.
constexpr std::size_t kMostUnfinished = 1024;
constexpr std::size_t kRepeatsSought = 32;

std::uint64_t finishedOf(StreamId stream, const Point& point) {
  const auto found = point.finished.find(stream);
  return found != point.finished.end() ? found->second : 0;
}

}  // namespace

bool isBefore(const Entry& entry, const Point& point) {
  return entry.position <= finishedOf(entry.stream, point) ||
         entry.impliedBy <= finishedOf(kDefaultStream, point);
}

Footprint footprintOf(std::span<const Work* const> works) {
  Footprint all;
  for (const device::AccessKind kind : kAccessKinds) {
    std::vector<Range> ranges;
    for (const Work* work : works) {
      const auto own = work->footprint[kind].ranges();
      ranges.insert(ranges.end(), own.begin(), own.end());
    }
    all[kind] = RangeSet::of(std::move(ranges));
  }
  return all;
}

StreamId Schedule::addStream(bool blocking) {
  streams_[++lastStream_].blocking = blocking;
  return lastStream_;
}

StreamId Schedule::addHiddenStream() {
  streams_[nextHidden_].blocking = false;
  return nextHidden_++;
}

void Schedule::removeStream(StreamId stream) {
  streams_.at(stream).removed = true;
  if (streams_.at(stream).unfinished.empty()) streams_.erase(stream);
}

void Schedule::removeAllStreams() { streams_.erase(std::next(streams_.begin()), streams_.end()); }

bool Schedule::has(StreamId stream) const {
  const auto found = streams_.find(stream);
  return found != streams_.end() && !found->second.removed;
}

void Schedule::join(Point& point, const Point& other) const {
  point.time = std::max(point.time, other.time);
  for (const auto& [stream, count] : other.finished) {
    if (streams_.contains(stream)) point.finished[stream] = std::max(point.finished[stream], count);
  }
}

Point Schedule::tailOf(StreamId stream) const {
  Point point;
  join(point, streams_.at(stream).tail);
  if (stream == kDefaultStream) {
    for (const auto& [id, other] : streams_) {
      if (other.blocking) join(point, other.tail);
    }
  } else if (streams_.at(stream).blocking) {
    join(point, streams_.at(kDefaultStream).tail);
  }
  return point;
}

Point Schedule::endOf(StreamId stream) const {
  return stream == kDefaultStream ? tailOf(stream) : streams_.at(stream).tail;
}

Point Schedule::everything() const {
  Point point;
  for (const auto& [id, stream] : streams_) join(point, stream.tail);
  return point;
}

std::vector<const Work*> Schedule::unorderedWith(StreamId stream) const {
  const Point tail = tailOf(stream);
  std::vector<const Work*> unordered;
  for (const auto& [id, other] : streams_) {
    for (auto work = other.unfinished.rbegin();
         work != other.unfinished.rend() && !isBefore(work->entry, tail); ++work) {
      unordered.push_back(&*work);
    }
  }
  return unordered;
}

std::vector<const Work*> Schedule::unfinishedWork() const {
  std::vector<const Work*> all;
  for (const auto& [id, stream] : streams_) {
    for (const Work& work : stream.unfinished) all.push_back(&work);
  }
  return all;
}

Point Schedule::addPoint(StreamId stream, double now, const Point& awaited) {
  Point point = tailOf(stream);
  join(point, awaited);
  point.time = std::max(point.time, now);
  Stream& own = streams_.at(stream);
  own.last = {stream, ++point.finished[stream]};
  if (stream == kDefaultStream) {
    std::erase_if(point.finished, [&](const auto& count) {
      return count.first != kDefaultStream && streams_.at(count.first).blocking;
    });
  } else if (own.blocking) {
    own.last.impliedBy = lastEntryOf(kDefaultStream).position + 1;
  }
  return own.tail = std::move(point);
}

Interval Schedule::enqueue(Work work, Engine engine, double duration, double now) {
  double& engineFree = engineFree_[static_cast<int>(engine)];
  const double earliest = engine == Engine::None ? now : std::max(now, engineFree);
  const double start = addPoint(work.stream, earliest).time;
  Stream& stream = streams_.at(work.stream);
  engineFree = stream.tail.time = start + duration;
  work.entry = stream.last;

  // Whatever conflicts with an earlier piece of the same footprint conflicts with this one too.
  auto& queue = stream.unfinished;
  const auto repeated =
      std::find_if(queue.end() - std::min(queue.size(), kRepeatsSought), queue.end(),
                   [&](const Work& earlier) { return earlier.footprint == work.footprint; });
  watchChanged_ |= work.watched != (repeated != queue.end() && repeated->watched);
  if (repeated != queue.end()) queue.erase(repeated);
  if (queue.size() == kMostUnfinished) {
    stopWatching(queue.front());
    queue.pop_front();
  }
  queue.push_back(std::move(work));
  return {start, start + duration};
}

void Schedule::reach(const Point& point) {
  join(known_, point);
  for (auto& [id, stream] : streams_) {
    while (!stream.unfinished.empty() && isBefore(stream.unfinished.front().entry, point)) {
      stopWatching(stream.unfinished.front());
      stream.unfinished.pop_front();
    }
  }
  std::erase_if(streams_, [](const auto& entry) {
    return entry.second.removed && entry.second.unfinished.empty();
  });
}

bool Schedule::isKnownPast(const Entry& entry) const {
  return !streams_.contains(entry.stream) || isBefore(entry, known_);
}

std::vector<Work*> Schedule::watchedWork() {
  std::vector<Work*> watched;
  for (auto& [id, stream] : streams_) {
    for (Work& work : stream.unfinished) {
      if (work.watched) watched.push_back(&work);
    }
  }
  return watched;
}

void Schedule::stopWatching(Work& work) { watchChanged_ |= std::exchange(work.watched, false); }

void Schedule::stopWatching(const Point& upTo) {
  join(known_, upTo);
  for (Work* work : watchedWork()) {
    if (isBefore(work->entry, upTo)) stopWatching(*work);
  }
}

bool Schedule::takeWatchChange() { return std::exchange(watchChanged_, false); }

}  // namespace gridstride::cuda
