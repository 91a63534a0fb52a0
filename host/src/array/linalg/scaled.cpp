#include "array/linalg/scaled.hpp"

#include <cmath>

#include "array/core/nodes.hpp"
#include "arrayport/elementwise.hpp"

namespace arrayport {

Array Scaled::scale(const Array& product) const { return apply(Op::add, product * factor, 0); }

std::optional<Scaled> as_scaled(const Array& x) {
  const graph::Node& node = node_of(x);
  if (node.kind != graph::Kind::apply || !is_floating(node.type)) return std::nullopt;
  if (node.opcode == AP_OP_negate) return Scaled{hold(x, node.input[0]), -1};
  if (node.opcode != AP_OP_multiply || is_complex(node.type)) return std::nullopt;
  const double most = node.type == ElementType::f32 ? 0x1p24 : 0x1p64;
  for (const std::size_t side : {0, 1}) {
    const double factor = known_value(hold(x, node.input.at(side))).value_or(0);
    if (std::abs(factor) <= most && std::abs(factor) >= 1 / most) {
      return Scaled{hold(x, node.input.at(1 - side)), factor};
    }
  }
  return std::nullopt;
}

}  // namespace arrayport
