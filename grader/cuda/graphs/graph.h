#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cuda/operations/operation.h"
#include "cuda/protocol/graphs.h"

// Graphs, as values.
namespace gridstride::cuda {

using Handle = std::uint64_t;
using protocol::NodeType;

// A node's handle is its graph's plus its number, which counts from 1 as they are added.
inline constexpr Handle kNodesOfAGraph = 1 << 24;
constexpr Handle graphOfNode(Handle node) { return node / kNodesOfAGraph * kNodesOfAGraph; }

// An operation that has been checked but not queued, with the call that asked for it.
struct KeptOperation {
  Call call;
  Operation operation;
};

// What kernels set with cudaGraphSetConditional.
struct Condition {
  Handle handle = 0;
  std::uint32_t firstValue = 0, value = 0;
  bool resets = false;
  bool used = false;  // by a node

  // Its latest use in the launch that is running.
  struct Use {
    Entry entry;
    SourceLine where;
    bool sets = false;
  };
  std::optional<Use> lastUse;
};

// What a node does. Setting its parameters replaces all of this.
struct NodeContents {
  NodeType type = NodeType::Empty;
  std::string givenBy;  // the call
  SourceLine where;
  std::uint32_t thread = 0;

  std::vector<KeptOperation> operations;  // one, but for a copy of several slices
  std::string copyParameters;             // the worker's own, to give back
  std::uint64_t function = 0, data = 0;
  HostObject dataObject;
  Handle event = 0;
  AllocationRecord* memory = nullptr;
  std::shared_ptr<Condition> condition;
  protocol::ConditionForm form = protocol::ConditionForm::If;

  static NodeContents of(NodeType type, const Call& call) {
    return {.type = type, .givenBy = call.name, .where = call.where, .thread = call.thread};
  }
  Launch* launch();  // null unless it launches one of the program's kernels
};

struct Graph;

struct GraphNode {
  Handle handle = 0;
  Handle original = 0;  // that it is a clone of
  NodeContents contents;
  std::vector<protocol::Edge> dependencies;
  std::vector<std::shared_ptr<Graph>> bodies;       // of a child graph's node or a conditional one
  std::map<std::uint64_t, std::string> attributes;  // of a kernel, as the worker gave them
  bool enabled = true;
};

struct Graph {
  Handle handle = 0;
  Handle parent = 0;  // the graph that has it in a node
  Handle nodesMade = 0;
  std::map<Handle, GraphNode> nodes;
  std::vector<std::shared_ptr<Condition>> conditions;

  // In an executable graph: the order in which the nodes run, and what each comes after.
  struct Turn {
    GraphNode* node = nullptr;
    std::vector<std::size_t> after;  // earlier turns
  };
  std::vector<Turn> turns;

  GraphNode* find(Handle node);

  // These go into the graphs of its nodes too.
  GraphNode* findWithin(Handle node);
  std::vector<GraphNode*> allNodes();
  std::vector<std::shared_ptr<Condition>> allConditions();
  bool has(NodeType type);
  bool hasMemoryNodes() { return has(NodeType::Allocate) || has(NodeType::Free); }
  // It has state outside itself, so it can be neither cloned nor instantiated twice.
  bool isUnique() { return hasMemoryNodes() || has(NodeType::Conditional); }
  std::size_t depth() const;

  // They are different nodes of its own.
  bool areDependencies(const std::vector<protocol::Edge>& edges) const;
  std::set<Handle> withAncestors(std::vector<Handle> of) const;

  // With the same handles, and with its turns. Null if the edges make a cycle.
  std::shared_ptr<Graph> executable() const;
};

struct GraphExec {
  std::shared_ptr<Graph> graph;
  Handle source = 0;  // the graph that it was made or last updated from
  bool freesOnLaunch = false;
  std::vector<StreamId> branches;  // in which nodes run beside those in the launch's stream
  Point end;                       // of its latest launch, which the next comes after
};

// The edges in a payload.
std::vector<protocol::Edge> edgesIn(std::string_view payload);

}  // namespace gridstride::cuda
