#include "array/calls/call.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "array/core/observe.hpp"
#include "device/launch.hpp"

namespace arrayport {

Array record(plan::Call call, ElementType type, const Shape& shape, const CallInputs& inputs) {
  const Array& peer = *inputs.front();
  graph::Nodes nodes;
  for (const Array* input : inputs) {
    // A reshape is left out, so that the call is the same however its input was reshaped.
    graph::Node& node = node_of(*input);
    nodes.push_back(node.is_reshape() ? node.input[0] : &node);
  }
  device::Device& device = graph_of(peer).devices.selected();
  const bool is_accepted =
      std::visit([&](const auto& operation) { return device.accepts(operation); }, call.operation);
  std::uint64_t bytes = 0;
  for (const graph::Node* node : nodes) bytes = std::max(bytes, node->bytes());
  Array result =
      hold(peer, record_call(graph_of(peer), std::move(call), type, shape, span_of(nodes)));
  // A fallback may be refused or find no provider, and large operands may not fit. Those errors
  // belong on this line.
  if (!is_accepted || !device.has_ample_room_for(std::max(bytes, node_of(result).bytes())))
    compute(result);
  return result;
}

void launch(const plan::Call& call, const CallInputs& inputs, device::Data& result) {
  for (const Array* input : inputs) place_of(*input);  // storing one may move another
  boost::container::small_vector<device::Operand, 3> operands;
  for (const auto& [input, access, length] : call.operands) {
    const Place place = input ? place_of(*inputs[*input]) : Place{result, 0};
    operands.push_back(
        {&place.data, place.offset + access.offset, span_of(access.strides), length});
  }
  std::vector<ap_scalar> scalars;
  for (const std::int64_t scalar : call.scalars) scalars.push_back(sdk::to_scalar(scalar));
  const auto widen = [](const auto& operation) { return device::Operation(operation); };
  device::launch(
      graph_of(*inputs.front()).devices,
      {std::visit(widen, call.operation), span_of(call.extents), 0, span_of(operands), scalars});
}

}  // namespace arrayport
