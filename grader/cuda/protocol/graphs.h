#pragma once

#include "cuda/protocol/calls.h"

// The requests about capture, graphs and memory pools. Their enums have CUDA's values.
namespace gridstride::protocol {

// A kernel, copy or memset node is made in two steps. The ordinary call is made in this stream,
// which keeps its work as the thread's draft, and the next request with NodeParams takes that.
inline constexpr Word kDraftStream = 0x5711'0000'0000;
struct DropDraft {};

enum class NodeType : Word {
  Kernel,
  Copy,
  Fill,
  Host,
  Child,
  Empty,
  WaitEvent,
  RecordEvent,
  Allocate = 10,
  Free = 11,
  Conditional = 13,
};
enum class ConditionForm : Word { If, While, Switch };

struct Edge {
  Word from, to;
  Word data;  // a cudaGraphEdgeData
};

struct NodeParams {
  NodeType type;
  Word subject;  // the host function, child graph, event, condition, or address of memory
  Word data;     // of the host function
  Word count;    // of bytes to allocate, or of a conditional node's bodies
  ConditionForm form;
  Flag moves;  // the child graph, instead of cloning it

  bool valid() const {
    return (type <= NodeType::RecordEvent || type == NodeType::Allocate || type == NodeType::Free ||
            type == NodeType::Conditional) &&
           form <= ConditionForm::Switch;
  }
};

// The reply's payload is so much of a longer answer, from `skip` on.
struct InParts {
  Word skip;
  struct Reply {
    Word bytes;  // of the whole
  };
};

// Capture.

enum class CaptureMode : Word { Global, ThreadLocal, Relaxed };

struct BeginCapture : OnStream {  // payload: the edges that the first node gets
  CaptureMode mode;
  Word graph;  // or 0 for a new one
  bool valid() const { return mode <= CaptureMode::Relaxed; }
};
struct EndCapture : OnStream {
  using Reply = Value;
};
struct CaptureInfo : OnStream {
  struct Reply {  // payload: the edges that the next node gets
    Word captureStatus, id, graph;
  };
};
struct SetCaptureEdges : OnStream {  // payload: the edges
  Flag replaces;
};
struct ExchangeCaptureMode {
  CaptureMode mode;
  using Reply = Value;
  bool valid() const { return mode <= CaptureMode::Relaxed; }
};

// Graphs.

struct GraphCreate {
  using Reply = Value;
};
struct GraphDestroy {
  Word graph;
};
struct GraphClone {
  Word graph;
  using Reply = Value;
};
struct FindInClone {
  Word node, clone;
  using Reply = Value;
};
struct ChangeEdges {  // payload: the edges
  Word graph;
  Flag removes;
};
enum class Listing : Word { Nodes, Roots, Edges, Dependencies, Dependents };
struct ListEdges : InParts {  // a node alone is listed as an edge from it
  Listing what;
  Word of;  // a graph, or for the last two a node
  bool valid() const { return what <= Listing::Dependents; }
};
struct PrintGraph : InParts {
  Word graph;
  Flag verbose;
};
struct ConditionCreate {
  Word graph, firstValue;
  Flag resets;  // at each launch
  using Reply = Value;
};

// Nodes. A copy node's cudaMemcpy3DParms end the payload of a request with NodeParams.

struct AddNode : NodeParams {  // payload: the edges
  Word graph, edges;
  struct Reply {  // payload: the handles of its bodies
    Word node, address;
  };
};
struct SetNode : NodeParams {
  Word node;
  Word exec;  // or 0, for the node in its own graph
};
struct DestroyNode {
  Word node;
};
// What GetNode's payload begins with. A copy node's cudaMemcpy3DParms follow, if it was given
// any, or each of a kernel's arguments: its size as a Word, and its bytes.
struct NodeView {
  NodeParams params;
  Extent grid, block;
  Word sharedBytes;
  Rows to, from;
  Word width, height, copyKind, value, elementSize;
};
struct GetNode : InParts {
  Word node;
};
inline constexpr Word kAttributeBytes = 64;
struct KernelAttribute {  // payload: the value to set, if any; the reply's is the value
  Word node, id;
};
struct CopyKernelAttributes {
  Word to, from;
};

// Executable graphs.

enum class Instantiation : Word {
  Success,
  Error,
  InvalidStructure,
  NodeNotSupported,
  ConditionUnused = 5,
};
enum class UpdateResult : Word {
  Success,
  Error,
  TopologyChanged,
  TypeChanged,
  ParametersChanged = 5,
};

struct Instantiate {
  Word graph;
  Flag freesOnLaunch;
  struct Reply {
    Word exec;
    Instantiation result;
    Word node;  // at fault
  };
};
struct ExecDestroy {
  Word exec;
};
struct ExecFlags {
  Word exec;
  using Reply = Value;  // whether it frees on launch
};
struct ExecUpdate {
  Word exec, graph;
  struct Reply {
    UpdateResult result;
    Word node, from;  // at fault
  };
};
struct EnableNode {
  Word exec, node;
  Flag sets, enabled;
  using Reply = Value;
};
struct GraphUpload : OnStream {
  Word exec;
};
struct GraphLaunch : OnStream {  // RunGraph follows, until it gives no function
  Word exec;
};
struct RunGraph {  // up to its end, or to a host node, which the worker is to run
  struct Reply {
    Word function, data;
  };
};

// Pools.

inline constexpr Word kDefaultPool = 0x9001'0000'0000, kGraphPool = kDefaultPool - 1;

enum class PoolAttribute : Word {
  FollowEvents = 1,
  Opportunistic,
  InternalDependencies,
  Threshold,
  Reserved,
  ReservedHigh,
  Used,
  UsedHigh,
};

struct PoolCreate {
  Word mostBytes;  // or 0
  using Reply = Value;
};
struct PoolDestroy {
  Word pool;
};
struct CurrentPool {
  Word pool;  // to make current, or 0
  using Reply = Value;
};
struct PoolTrim {
  Word pool, keptBytes;
};
struct PoolValue {
  Word pool;
  PoolAttribute attribute;
  Flag sets;
  Word value;
  using Reply = Value;
  bool valid() const {
    return attribute >= PoolAttribute::FollowEvents && attribute <= PoolAttribute::UsedHigh;
  }
};

}  // namespace gridstride::protocol
