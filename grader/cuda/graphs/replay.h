#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "cuda/graphs/graph.h"

namespace gridstride::cuda {

// One launch of an executable graph. Each node is queued as any other work is, in the launch's
// stream or in a hidden one beside it, after just what its edges say. So the checks that find a
// missing wait between streams find a missing edge.
class Replay {
 public:
  Replay(State& state, std::shared_ptr<GraphExec> exec, Call& launch);

  // Runs nodes up to a host node, which it gives, or else to the end. The worker runs that node's
  // function, and then this is called again.
  const NodeContents* run();

  std::uint32_t number() const { return launch_.graphLaunch; }
  const SourceLine& hostNodeAt() const { return hostNodeAt_; }  // the one that is running

 private:
  // A graph that is running: the launched one, or one run of a node's body.
  struct Frame {
    Graph* graph = nullptr;
    Point start;
    Point end;                 // of all its nodes so far
    std::vector<Point> ends;   // of each
    std::uint64_t rounds = 0;  // of the loop whose turn it is
  };

  StreamId streamAfter(const Point& point);
  void endTurn(Point end);
  void enter(const GraphNode& node, Point after);
  void leave();
  std::uint32_t readCondition(const NodeContents& contents, Point& after);
  void useCondition(Condition& condition, const Condition::Use& use, const Point& after);

  Call callOf(const NodeContents& contents, CallKind kind, StreamId stream) const;
  void log(Call call);
  void runInStream(const NodeContents& contents, StreamId stream, const Point& after);
  void runOperation(const KeptOperation& kept, const NodeContents& contents, StreamId stream);
  void explainFindings(std::size_t first);
  void finish(const Point& end);

  State& state_;
  std::shared_ptr<GraphExec> exec_;
  Call launch_;
  std::size_t logIndex_;
  std::vector<Frame> frames_;
  std::map<Handle, std::shared_ptr<Condition>> conditions_;
  std::optional<Point> awaited_;  // by the host, before the launch returns
  SourceLine hostNodeAt_;
};

}  // namespace gridstride::cuda
