#include "array/reductions/reduction.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "array/core/nodes.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

using AxisList = boost::container::small_vector<Axis, 4>;

// In order, and without those that are 1 long.
AxisList axes_that_matter(const Shape& shape, const Axes& axes) {
  AxisList listed(axes.listed().begin(), axes.listed().end());
  if (axes.is_default()) listed.push_back(shape.first_non_singleton());
  for (Axis axis = 0; axes.is_all() && axis < shape.rank(); ++axis) listed.push_back(axis);
  std::sort(listed.begin(), listed.end());
  if (const auto twice = std::adjacent_find(listed.begin(), listed.end()); twice != listed.end()) {
    throw Error(ErrorCode::invalid, "reduction: dimension ", *twice + 1, " is named twice");
  }
  const auto is_single = [&](Axis axis) { return shape[axis] == 1; };
  listed.erase(std::remove_if(listed.begin(), listed.end(), is_single), listed.end());
  return listed;
}

// Moves the axes up against the first of them.
Array with_axes_together(const Array& x, const AxisList& axes) {
  if (axes.empty() || axes.back() - axes.front() + 1 == axes.size()) return x;
  std::vector<Axis> order(x.shape().rank());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](Axis axis) {
    return axis < axes.front() || std::binary_search(axes.begin(), axes.end(), axis);
  });
  return permute(x, order);
}

}  // namespace

Axis first_longer_than_one(const Shape& shape) {
  for (Axis axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] > 1) return axis;
  }
  return 0;
}

Array without_nans(const Array& x, Nans nans, double substitute) {
  if (nans == Nans::include || !is_floating(type_of(x))) return x;
  return choose(apply(Op::isnan, x), filled(x, type_of(x), substitute), x);
}

Array squared_magnitude(const Array& x) {
  if (!is_complex(x)) return apply(Op::multiply, x, x);
  return apply(Op::add, squared_magnitude(apply(Op::real, x)),
               squared_magnitude(apply(Op::imag, x)));
}

std::vector<Array> ordering_keys(const Array& x) {
  if (!is_complex(x)) return {x};
  const ElementType part = x.part_type();
  const Array is_nan = apply(Op::isnan, x);
  const Array angle = apply(Op::arg, x);
  const Array turned =
      choose(apply(Op::equal, angle, -std::numbers::pi), apply(Op::negate, angle), angle);
  return {choose(is_nan, filled(x, part, 0), turned),
          choose(is_nan, filled(x, part, NAN), apply(Op::abs, x))};
}

Reduction::Reduction(const Array& x, const Axes& axes) : input_(x) {
  const AxisList reduced = axes_that_matter(x.shape(), axes);
  input_ = with_axes_together(x, reduced);
  Extents result(x.shape().extents().begin(), x.shape().extents().end());
  for (Axis axis = 0; axis < result.size(); ++axis) {
    if (std::binary_search(reduced.begin(), reduced.end(), axis)) {
      extents_.reduced *= std::exchange(result[axis], 1);
    } else {
      (reduced.empty() || axis < reduced.front() ? extents_.inner : extents_.outer) *= result[axis];
    }
  }
  result_shape_ = Shape(span_of(result));
}

Array Reduction::reduce(unsigned opcode, const Array& values, double identity) const {
  if (length() == 0) return filled(values, type_of(values), identity, result_shape_);
  if (length() > 1) {
    return hold(values,
                record_reduce(graph_of(values), opcode, node_of(values), result_shape_, extents_));
  }
  const bool drops_sign_of_zero = opcode == AP_OP_FOLD_SUM && is_floating(type_of(values));
  return drops_sign_of_zero ? apply(Op::add, values, 0) : unchanged(values);
}

Array Reduction::spread(const Array& result) const {
  if (result.count() == 1) return result;
  Strided map;
  map.add_axis(extents_.inner, 1);
  map.add_axis(extents_.reduced, 0);
  map.add_axis(extents_.outer, static_cast<std::int64_t>(extents_.inner));
  return view(result, input_.shape(), std::move(map));
}

Array Reduction::indices(ElementType type) const {
  Strided map;
  map.add_axis(extents_.inner, 0);
  map.add_axis(extents_.reduced, 1);
  map.add_axis(extents_.outer, 0);
  return view(convert(positions(input_.runtime(), {length(), 1}), type), input_.shape(),
              std::move(map));
}

Array Reduction::pick(const Array& values, const Array& indices) const {
  const auto [inner, length, outer] = extents_;
  if (inner * outer == 1) return take(values, indices);
  Strided firsts;
  firsts.add_axis(inner, 1);
  firsts.add_axis(indices.count() == inner * outer ? 1 : length, 0);
  firsts.add_axis(outer, static_cast<std::int64_t>(inner * length));
  const Array starts = view(positions(input_.runtime(), input_.shape()), indices.shape(), firsts);
  return take(values, apply(Op::add, starts, scaled_index(indices, inner)));
}

Array reduce_all(unsigned opcode, const Array& x) {
  return Reduction(x, Axes::all()).reduce(opcode, x, 0);
}

Array product_in_order(const Array& x, Axis axis) {
  return Reduction(x, axis).reduce(AP_OP_FOLD_PRODUCT, x, 1);
}

}  // namespace arrayport
