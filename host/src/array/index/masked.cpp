#include "array/index/masked.hpp"

#include <map>

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"

namespace arrayport {
namespace {

using graph::Kind;
using graph::Node;

class Unmasker {
 public:
  explicit Unmasker(const Array& mask) : mask_(mask) {}

  std::optional<Array> operator()(Node& node) {
    const auto known = done_.find(&node);
    return known != done_.end() ? known->second : done_[&node] = unmask(node);
  }

 private:
  std::optional<Array> unmask(Node& node) {
    if (node.mispredicted) return std::nullopt;
    if (node.count() == 1) return hold(mask_, &node);
    switch (node.kind) {
      case Kind::constant:
        return hold(mask_, record_constant(graph_of(mask_), node.type, {}, node.scalar));
      case Kind::call: return picked_from(node);
      case Kind::view: return node.is_reshape() ? (*this)(*node.input[0]) : std::nullopt;
      case Kind::apply:
      case Kind::guard: return with_unmasked_inputs(node);
      default: break;
    }
    return std::nullopt;
  }

  std::optional<Array> picked_from(const Node& call) const {
    const auto* primitive = std::get_if<sdk::Primitive>(&call.call->operation);
    if (primitive == nullptr || primitive->kind != sdk::PrimitiveKind::compress ||
        primitive->mode != 0 || call.input[1] != &node_of(mask_)) {
      return std::nullopt;
    }
    return view(hold(mask_, call.input[0]), mask_.shape(), Strided::contiguous(mask_.count()));
  }

  std::optional<Array> with_unmasked_inputs(const Node& node) {
    std::vector<Array> inputs;
    graph::Nodes nodes;
    for (Node* input : node.inputs()) {
      const std::optional<Array> whole = (*this)(*input);
      if (!whole) return std::nullopt;
      nodes.push_back(&node_of(inputs.emplace_back(*whole)));
    }
    if (node.kind == Kind::guard) {
      return guarded_by(apply(Op::bit_and, inputs[1], mask_), stretch(inputs[0], mask_.shape()));
    }
    return hold(mask_, record_apply(graph_of(mask_), node.opcode, node.type, mask_.shape(),
                                    span_of(nodes)));
  }

  const Array& mask_;
  std::map<const Node*, std::optional<Array>> done_;
};

}  // namespace

std::optional<Array> unmasked(const Array& values, const Array& mask) {
  return Unmasker(mask)(node_of(values));
}

}  // namespace arrayport
