// cudaGraphDebugDotPrint.
#include <fmt/core.h>

#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

struct DotLook {
  const char* shape;
  std::string label;
};

DotLook lookOfKernel(const KeptOperation& kept, bool verbose) {
  const auto* launch = std::get_if<Launch>(&kept.operation);
  if (launch == nullptr) return {"octagon", kept.call.name};
  return {"octagon",
          launch->kernel->code->function->name + (verbose ? "\n" + launch->shape.toString() : "")};
}

DotLook lookOf(const NodeContents& contents, bool verbose) {
  constexpr std::array kDirections = {"HtoH", "HtoD", "DtoH", "DtoD"};
  std::uint64_t bytes = 0;
  for (const KeptOperation& kept : contents.operations) bytes += kept.call.bytes;
  switch (contents.type) {
    case NodeType::Kernel: return lookOfKernel(contents.operations.front(), verbose);
    case NodeType::Copy: {
      const auto direction = static_cast<std::size_t>(contents.operations.front().call.direction);
      return {"trapezium", fmt::format("MEMCPY\n({},{})", kDirections.at(direction), bytes)};
    }
    case NodeType::Fill: {
      const auto* fill = std::get_if<Fill>(&contents.operations.front().operation);
      return {"invtrapezium",
              fmt::format("MEMSET\n({},{})", fill != nullptr ? fill->value : 0, bytes)};
    }
    case NodeType::Host: return {"rectangle", "HOST"};
    case NodeType::Child: return {"rectangle", "GRAPH"};
    case NodeType::WaitEvent: return {"rectangle", "EVENT_WAIT"};
    case NodeType::RecordEvent: return {"rectangle", "EVENT_RECORD"};
    case NodeType::Allocate: return {"rectangle", "MEM_ALLOC"};
    case NodeType::Free: return {"rectangle", "MEM_FREE"};
    case NodeType::Conditional: return {"rectangle", "CONDITIONAL"};
    case NodeType::Empty: break;
  }
  return {"rectangle", "EMPTY"};
}

std::uint64_t dotNumberOf(const Graph& graph) { return graph.handle / kNodesOfAGraph % (1 << 24); }

std::string clustersOf(const Graph& graph, bool verbose) {
  const std::uint64_t number = dotNumberOf(graph);
  const auto indexOf = [&](Handle node) { return node - graph.handle - 1; };
  std::string text = fmt::format(
      "subgraph cluster_{0} {{\nlabel=\"graph_{0}\" graph[style=\"dashed\"];\n", number);
  std::string edges, inner;
  for (const auto& [handle, node] : graph.nodes) {
    DotLook look = lookOf(node.contents, verbose);
    for (const auto& body : node.bodies) {
      look.label += fmt::format("\ngraph_{}", dotNumberOf(*body));
      inner += clustersOf(*body, verbose);
    }
    text += fmt::format(
        "\"graph_{0}_node_{1}\"[style=\"{2}\" shape=\"{3}\" label=\"{1}\n{4}\n\"];\n\n", number,
        indexOf(handle), node.contents.type == NodeType::Kernel ? "bold" : "solid", look.shape,
        look.label);
    for (const protocol::Edge& edge : node.dependencies) {
      edges += fmt::format("\"graph_{0}_node_{1}\" -> \"graph_{0}_node_{2}\";\n", number,
                           indexOf(edge.from), indexOf(handle));
    }
  }
  return text + edges + "}\n" + inner;
}

}  // namespace

std::string dotOf(const Graph& graph, bool verbose) {
  return "digraph dot {\n" + clustersOf(graph, verbose) + "}\n";
}

}  // namespace gridstride::cuda
