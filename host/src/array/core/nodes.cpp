#include "array/core/nodes.hpp"

#include <algorithm>
#include <vector>

#include "arrayport/sdk/program.hpp"
#include "graph/record.hpp"
#include "run/element.hpp"
#include "run/tiny.hpp"

namespace arrayport {
namespace {

// An input of an elementwise node has that node's element count, or one element.
class Input {
 public:
  Input(const Array& x, const Shape& shape) : node_(&node_of(x)) {
    if (x.count() != 1 && x.count() != shape.count()) {
      node_ = &node_of(stretched_.emplace(stretch(x, shape)));
    }
  }
  graph::Node* node() const { return node_; }

 private:
  std::optional<Array> stretched_;
  graph::Node* node_;
};

bool is_trivially_conformant(const Shape& a, const Shape& b) {
  return a.count() == 1 || b.count() == 1 || a == b;
}

// `value` is one that `type` can hold, or `type` is floating.
ap_scalar scalar_of(ElementType type, double value) {
  return with_native(type, [value]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T>) {
      return sdk::to_scalar(static_cast<T>(value));
    } else {
      return sdk::to_scalar(T(static_cast<typename T::value_type>(value)));
    }
  });
}

Array folded(const Array& peer, ElementType type, ap_scalar number) {
  Array result = hold(peer, record_constant(graph_of(peer), type, {}, number));
  node_of(result).is_folded = true;
  return result;
}

Array applied(const Array& peer, unsigned opcode, ElementType type, const Shape& shape,
              std::span<graph::Node* const> inputs) {
  if (shape.count() == 1) {
    if (const auto number = run::fold(graph_of(peer), opcode, type, inputs))
      return folded(peer, type, *number);
  }
  return hold(peer, record_apply(graph_of(peer), opcode, type, shape, inputs));
}

}  // namespace

void check_conformant(std::string_view operation, const Array& a, const Array& b) {
  if (is_trivially_conformant(a.shape(), b.shape())) return;
  for (Axis axis = 0; axis < std::min(a.shape().rank(), b.shape().rank()); ++axis) {
    if (a.extent(axis) != b.extent(axis) && a.extent(axis) != 1 && b.extent(axis) != 1) {
      throw Error(ErrorCode::nonconformant, operation, ": nonconformant arguments (op1 is ",
                  a.shape(), ", op2 is ", b.shape(), ")");
    }
  }
}

Shape broadcast_shape(const Shape& a, const Shape& b) {
  if (is_trivially_conformant(a, b)) return a.count() == 1 ? b : a;
  Extents extents;
  for (Axis axis = 0; axis < std::max(a.rank(), b.rank()); ++axis) {
    extents.push_back(a[axis] == 1 ? b[axis] : a[axis]);
  }
  return Shape(span_of(extents));
}

Array apply(Op operation, const Array& x) {
  const ElementType type = info(operation).result_type(type_of(x));
  return applied(x, static_cast<unsigned>(operation), type, x.shape(), std::array{&node_of(x)});
}

Array apply(Op operation, const Array& a, const Array& b) {
  const ElementType type = info(operation).result_type(type_of(is_integer(b) ? b : a));
  const Shape shape = broadcast_shape(a.shape(), b.shape());
  return applied(a, static_cast<unsigned>(operation), type, shape,
                 std::array{Input(a, shape).node(), Input(b, shape).node()});
}

Array apply(Op operation, const Array& a, double b) {
  return apply(operation, a, filled(a, type_of(a), b));
}

Array choose(const Array& condition, const Array& a, const Array& b) {
  const Shape shape = broadcast_shape(condition.shape(), broadcast_shape(a.shape(), b.shape()));
  return applied(
      a, AP_OP_SELECT, type_of(a), shape,
      std::array{Input(condition, shape).node(), Input(a, shape).node(), Input(b, shape).node()});
}

Array convert(const Array& x, ElementType type) {
  if (type_of(x) == type) return x;
  if (is_floating(type)) {
    if (const auto value = known_value(x)) return filled(x, type, *value);
  }
  return applied(x, AP_OP_CAST, type, x.shape(), std::array{&node_of(x)});
}

Array view(const Array& x, const Shape& shape, Strided map) {
  if (shape.count() == 1 && x.count() > 1 && node_of(x).kind != graph::Kind::constant) {
    if (const auto number = run::element_at_hand(graph_of(x), node_of(x), map.access.offset))
      return folded(x, type_of(x), *number);
  }
  return hold(x, record_view(graph_of(x), node_of(x), shape, std::move(map)));
}

Strided stretching(const Shape& from, const Shape& to) {
  Strided map;
  std::int64_t stride = 1;
  for (Axis axis = 0; axis < to.rank() && to.count() > 0; ++axis) {
    map.add_axis(to[axis], from[axis] == 1 ? 0 : stride);
    stride *= static_cast<std::int64_t>(from[axis]);
  }
  return map;
}

Array stretch(const Array& x, const Shape& shape) {
  return x.shape() == shape ? x : view(x, shape, stretching(x.shape(), shape));
}

Array take(const Array& x, const Array& indices) {
  return hold(x, record_gather(graph_of(x), node_of(x), node_of(indices)));
}

Array scaled_index(const Array& indices, Extent stride) {
  if (stride == 1) return indices;
  // Exact for any array that fits in memory, and far cheaper than a saturating 64-bit product.
  const Array product =
      apply(Op::multiply, convert(indices, ElementType::f64), static_cast<double>(stride));
  return convert(product, ElementType::i64);
}

Array counted_from_one(const Array& positions, Extent length) {
  Array subscripts = apply(Op::add, convert(positions, ElementType::f64), 1);
  node_of(subscripts).facts.subscript_bound = length;
  return subscripts;
}

Array filled(const Array& peer, ElementType type, double value, const Shape& shape) {
  return hold(peer, record_constant(graph_of(peer), type, shape, scalar_of(type, value)));
}

Array positions(const Runtime& runtime, const Shape& shape) {
  return hold(runtime, record_position(graph_of(runtime), shape));
}

std::optional<double> known_value(const Array& x) {
  const graph::Node& node = node_of(x);
  if (node.kind != graph::Kind::constant || node.is_folded || x.count() != 1) return std::nullopt;
  return with_native(node.type, [&]<class T>(T) -> std::optional<double> {
    // A 64-bit integer might be rounded twice on its way to f32.
    if constexpr (std::is_floating_point_v<T> || sizeof(T) < sizeof(double)) {
      return static_cast<double>(sdk::from_scalar<T>(node.scalar));
    }
    return std::nullopt;
  });
}

Array kept_complex(Array x) {
  // It may have been merged with an equal value that does narrow.
  while (node_of(x).references > 1 && node_of(x).definition != nullptr) {
    graph_of(x).set_apart(node_of(x));
    x = view(x, x.shape(), Strided::contiguous(x.count()));
  }
  graph_of(x).set_apart(node_of(x));
  node_of(x).facts.may_narrow = false;
  return x;
}

}  // namespace arrayport
