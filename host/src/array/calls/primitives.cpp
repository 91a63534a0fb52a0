#include "array/calls/primitives.hpp"

#include <bit>
#include <utility>
#include <vector>

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "arrayport/view.hpp"
#include "device/launch.hpp"

namespace arrayport {
namespace {

// In steps of at most an eighth, so that sizes which vary share a few plans.
std::uint64_t capacity_for(std::uint64_t points) {
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(points) / 8, 1024);
  return (points + step - 1) / step * step;
}

struct Request {
  sdk::Primitive primitive;
  const Array& input;
  const Array* extra;
  Extents extents;
  std::vector<ap_scalar> scalars = {};

  void into(device::Data& output, Extent length) {
    const auto operand_of = [](const Array& x) {
      const auto [data, offset] = place_of(x);
      return device::Operand{&data, offset, {}, x.count()};
    };
    if (extra != nullptr) place_of(*extra);  // storing one may move the other
    boost::container::small_vector<device::Operand, 3> operands{operand_of(input),
                                                                {&output, 0, {}, length}};
    if (extra != nullptr) operands.push_back(operand_of(*extra));
    primitive.capacity = capacity_for(sdk::element_count(span_of(extents)));
    device::launch(graph_of(input).devices,
                   {primitive, span_of(extents), 0, span_of(operands), scalars});
  }

  Array giving(const Shape& shape) {
    const ElementType type = primitive.type_of(sdk::Primitive::output);
    auto data = std::make_unique<device::Data>(sdk::byte_length(type, shape.count()));
    if (shape.count() > 0) into(*data, shape.count());
    return hold(input, record_stored(graph_of(input), type, shape, std::move(data)));
  }
};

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

void scatter(const Array& target, unsigned mode, const Array& positions, const Array& values) {
  if (values.count() == 0) return;
  const sdk::Primitive primitive{sdk::PrimitiveKind::scatter, type_of(target), mode};
  Request{primitive, values, &positions, {values.count()}}.into(*node_of(target).data,
                                                                target.count());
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
  for (const Axis axis : axes) run.scalars.push_back(sdk::to_scalar(x.extent(axis)));
  for (const Axis axis : axes) run.scalars.push_back(sdk::to_scalar(weights.extent(axis)));
  for (const Axis axis : axes) run.scalars.push_back(sdk::to_scalar(origin[axis]));
  return run.giving(shape);
}

}  // namespace arrayport
