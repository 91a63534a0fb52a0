#include "array/calls/primitives.hpp"

#include <bit>
#include <utility>
#include <vector>

#include "array/calls/call.hpp"
#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

// In steps of at most an eighth, so that sizes which vary share a few plans.
std::uint64_t capacity_for(std::uint64_t points) {
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(points) / 8, 1024);
  return (points + step - 1) / step * step;
}

// A primitive on its input and perhaps one more operand.
struct Request {
  sdk::Primitive primitive;
  const Array& input;
  const Array* extra;
  Extents extents;
  std::vector<std::int64_t> scalars = {};

  plan::Call call(Extent output_length) {
    primitive.capacity = capacity_for(sdk::element_count(span_of(extents)));
    plan::Call made{primitive, extents, {{0, {}, input.count()}, {{}, {}, output_length}}, scalars};
    if (extra != nullptr) made.operands.push_back({1, {}, extra->count()});
    return made;
  }

  Array giving(const Shape& shape) {
    const ElementType type = primitive.type_of(sdk::Primitive::output);
    if (shape.count() == 0) return filled(input, type, 0, shape);
    return extra == nullptr ? record(call(shape.count()), type, shape, {&input})
                            : record(call(shape.count()), type, shape, {&input, extra});
  }
};

Request scatter_request(unsigned mode, const Array& positions, const Array& values) {
  return {
      {sdk::PrimitiveKind::scatter, type_of(values), mode}, values, &positions, {values.count()}};
}

// Each of the `outer` pages of `x`, which are `rows` x `columns`, transposed.
Array with_pages_turned(const Array& x, Extent rows, Extent columns, Extent outer) {
  if (rows == 1 || columns == 1) return x;
  Strided map;
  map.add_axis(columns, static_cast<std::int64_t>(rows));
  map.add_axis(rows, 1);
  map.add_axis(outer, static_cast<std::int64_t>(rows * columns));
  return view(x, x.shape(), std::move(map));
}

}  // namespace

graph::ReducedExtents lines_along(const Shape& shape, Axis axis) {
  graph::ReducedExtents lines{1, shape[axis], 1};
  for (Axis other = 0; other < shape.rank(); ++other) {
    if (other != axis) (other < axis ? lines.inner : lines.outer) *= shape[other];
  }
  return lines;
}

Array scan(unsigned fold, const Array& x, const graph::ReducedExtents& lines) {
  if (lines.reduced == 1) return unchanged(x);
  const sdk::Primitive primitive{sdk::PrimitiveKind::scan, type_of(x), fold};
  return Request{primitive, x, nullptr, {lines.inner, lines.reduced, lines.outer}}.giving(
      x.shape());
}

Array recurrence(const Array& x, const graph::ReducedExtents& lines, const Array& terms) {
  const sdk::Primitive primitive{sdk::PrimitiveKind::recurrence, type_of(x)};
  return Request{primitive, x, &terms, {lines.inner, lines.reduced, lines.outer}}.giving(x.shape());
}

Array compress(const Array& x, const Array& mask, const Shape& shape) {
  return Request{{sdk::PrimitiveKind::compress, type_of(x)}, x, &mask, {x.count()}}.giving(shape);
}

Array true_positions(const Array& mask, const Shape& shape) {
  const sdk::Primitive primitive{sdk::PrimitiveKind::compress, type_of(mask),
                                 AP_COMPRESS_POSITIONS};
  return Request{primitive, mask, &mask, {mask.count()}}.giving(shape);
}

Array true_subscripts(const Array& mask, const Shape& shape) {
  Request request{{sdk::PrimitiveKind::find, type_of(mask)}, mask, nullptr, {mask.count()}};
  if (!graph_of(mask).devices.selected().accepts(request.primitive))
    return counted_from_one(true_positions(mask, shape), mask.count());
  Array subscripts = request.giving(shape);
  node_of(subscripts).facts.subscript_bound = mask.count();
  return subscripts;
}

Array sort_lines(const Array& x, const graph::ReducedExtents& lines, unsigned mode) {
  const auto [inner, length, outer] = lines;
  const Array segments = with_pages_turned(x, inner, length, outer);
  const Array sorted = Request{
      {sdk::PrimitiveKind::sort, type_of(x), mode},
      segments,
      nullptr,
      {length,
       inner * outer}}.giving(x.shape());
  return with_pages_turned(sorted, length, inner, outer);
}

Array scatter(const Array& start, unsigned mode, const Array& positions, const Array& values) {
  if (values.count() == 0 || start.count() == 0) return start;
  plan::Call call = scatter_request(mode, positions, values).call(start.count());
  call.overwritten = 2;
  return record(std::move(call), type_of(start), start.shape(), {&values, &positions, &start});
}

void scatter_in_place(const Array& target, unsigned mode, const Array& positions,
                      const Array& values) {
  if (values.count() == 0) return;
  launch(scatter_request(mode, positions, values).call(target.count()), {&values, &positions},
         *node_of(target).data);
}

Array convolve(const Array& x, const Array& weights, const Shape& shape,
               std::span<const Extent> origin, unsigned mode) {
  if (x.count() == 0 || weights.count() == 0) return filled(x, type_of(x), 0, shape);
  std::vector<Axis> axes;
  for (Axis axis = 0; axis < origin.size(); ++axis) {
    if (x.extent(axis) > 1 || weights.extent(axis) > 1 || shape[axis] > 1 || origin[axis] > 0)
      axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back(0);
  if (axes.size() > AP_MAX_RANK) {
    throw Error(ErrorCode::unsupported, "a convolution over more than ", AP_MAX_RANK,
                " dimensions");
  }
  Request run{{sdk::PrimitiveKind::convolve, type_of(x), mode}, x, &weights, {}};
  for (const Axis axis : axes) run.extents.push_back(shape[axis]);
  for (const Axis axis : axes) run.scalars.push_back(static_cast<std::int64_t>(x.extent(axis)));
  for (const Axis axis : axes)
    run.scalars.push_back(static_cast<std::int64_t>(weights.extent(axis)));
  for (const Axis axis : axes) run.scalars.push_back(static_cast<std::int64_t>(origin[axis]));
  return run.giving(shape);
}

}  // namespace arrayport
