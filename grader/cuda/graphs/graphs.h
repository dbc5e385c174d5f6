#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cuda/graphs/graph.h"

namespace gridstride::cuda {

class Replay;

// A session's graphs, by their handles.
class Graphs {
 public:
  explicit Graphs(State& state);
  ~Graphs();

  Graph& create(const Call& call);
  Graph& clone(const Graph& graph, const Call& call);
  // The edges must be its dependencies.
  GraphNode& add(Graph& graph, NodeContents contents, std::vector<protocol::Edge> edges);
  void adopt(GraphNode& node, Graph& body, const Call& call);
  Handle add(GraphExec exec, const Call& call);

  // Each is null for a handle that is not of its kind. One that was is reported.
  Graph* graph(Handle handle, const Call& call);
  GraphNode* node(Handle handle, const Call& call);
  std::shared_ptr<GraphExec> exec(Handle handle, const Call& call);

  Graph* find(Handle handle);
  std::vector<Graph*> withParents(Graph& graph);
  bool isInstantiated(const Graph& graph) const;

  void destroy(Graph& graph, const Call& call);
  void destroy(GraphNode& node, const Call& call);
  void destroyExec(Handle handle, const Call& call);
  void destroyExecs(const Call& call);

  // Copying or searching so many nodes takes time, too.
  void charge(std::size_t nodes, const Call& call);

  std::map<std::uint32_t, std::vector<KeptOperation>> drafts;  // by thread
  std::map<std::uint32_t, std::unique_ptr<Replay>> replays;    // by thread
  std::map<Handle, std::uint32_t> conditionsSet;               // by the latest kernel
  std::uint32_t launches = 0;
  Handle conditionsMade = 0;
  bool hasMemory = false;  // some node has allocated
  bool inspected = false;  // the program has listed or printed some graph

 private:
  Handle newHandle(const Call& call);
  void noteDestroyed(Handle handle, const Call& call);
  void reportIfDestroyed(Handle handle, const char* thing, const Call& call);

  State& state_;
  Handle made_ = 0;
  std::map<Handle, std::shared_ptr<Graph>> graphs_;
  std::map<Handle, std::shared_ptr<GraphExec>> execs_;
  std::map<Handle, SourceLine> destroyedAt_;
};

// The part of an answer that an InParts request asks for.
template <class Request>
Status answerInParts(Request& request, std::string_view whole) {
  request.reply.bytes = whole.size();
  if (request.skip < whole.size()) {
    request.replyPayload = whole.substr(request.skip, protocol::kMaxPayload);
  }
  return Status::Success;
}

// As Graphviz reads it, in the shapes that CUDA gives.
std::string dotOf(const Graph& graph, bool verbose);

// Gives the executable graph the contents of the other's nodes, if the two are alike.
protocol::ExecUpdate::Reply update(Graph& executable, Graph& from);

// Whether a node of an executable graph may be given these instead.
bool mayReplace(const NodeContents& old, const NodeContents& contents);

}  // namespace gridstride::cuda
