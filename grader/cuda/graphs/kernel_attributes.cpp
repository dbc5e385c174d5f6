// The attributes of kernel nodes. Two of them change a launch, and the rest are only kept.
#include "cuda/graphs/kernel_attributes.h"

#include <cstring>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

// The values of cudaLaunchAttributeID.
constexpr std::uint64_t kCooperativeAttribute = 2, kClusterAttribute = 4, kLastAttribute = 16;

using AttributeWords = std::array<std::uint32_t, protocol::kAttributeBytes / 4>;

// With those that a captured launch was given.
std::map<std::uint64_t, std::string> attributesOf(GraphNode& node) {
  std::map<std::uint64_t, std::string> all = node.attributes;
  const auto add = [&](std::uint64_t id, const AttributeWords& words) {
    all.try_emplace(id, asText(std::as_bytes(std::span(words))));
  };
  if (const Launch* launch = node.contents.launch()) {
    const Dim3& cluster = launch->shape.cluster;
    if (launch->cooperative) add(kCooperativeAttribute, {1});
    if (launch->clusters.given) add(kClusterAttribute, {cluster.x, cluster.y, cluster.z});
  }
  return all;
}

Status applyAttributes(State& state, const Call& call,
                       const std::map<std::uint64_t, std::string>& attributes,
                       NodeContents& contents) {
  Launch* launch = contents.launch();
  if (launch == nullptr || attributes.empty()) return Status::Success;
  for (const auto& [id, value] : attributes) {
    AttributeWords words{};
    std::memcpy(words.data(), value.data(), sizeof words);
    if (id == kCooperativeAttribute) launch->cooperative = words[0] != 0;
    if (id == kClusterAttribute && words[0] != 0 && words[1] != 0 && words[2] != 0) {
      launch->shape.cluster = Dim3{words[0], words[1], words[2]};
      launch->clusters.given = true;
    }
  }
  return check(state, call, *launch);
}

Status setAttributes(State& state, const Call& call, GraphNode& node,
                     std::map<std::uint64_t, std::string> attributes) {
  NodeContents contents = node.contents;
  const Status status = applyAttributes(state, call, attributes, contents);
  if (status != Status::Success) return status;
  node.contents = std::move(contents);
  node.attributes = std::move(attributes);
  return Status::Success;
}

GraphNode* kernelNodeOf(State& state, Handle handle, const Call& call) {
  GraphNode* node = state.graphs->node(handle, call);
  return node != nullptr && node->contents.type == NodeType::Kernel ? node : nullptr;
}

Status accessKernelAttribute(State& state, Request<protocol::KernelAttribute>& request) {
  GraphNode* node = kernelNodeOf(state, request.node, request.call);
  if (node == nullptr || request.id == 0 || request.id > kLastAttribute)
    return Status::InvalidValue;
  auto attributes = attributesOf(*node);
  if (request.payload.size() != protocol::kAttributeBytes) {
    request.replyPayload = attributes[request.id];
    return Status::Success;
  }
  attributes[request.id] = request.payload;
  return setAttributes(state, request.call, *node, std::move(attributes));
}

Status copyKernelAttributes(State& state, Request<protocol::CopyKernelAttributes>& request) {
  GraphNode* to = kernelNodeOf(state, request.to, request.call);
  GraphNode* from = kernelNodeOf(state, request.from, request.call);
  if (to == nullptr || from == nullptr) return Status::InvalidValue;
  return setAttributes(state, request.call, *to, attributesOf(*from));
}

const Handlers kKernelAttributeCalls{{accessKernelAttribute, CallKind::Other},
                                     {copyKernelAttributes, CallKind::Other}};

}  // namespace

Status keepAttributes(State& state, const Call& call, GraphNode& node, NodeContents& contents) {
  return applyAttributes(state, call, attributesOf(node), contents);
}

}  // namespace gridstride::cuda
