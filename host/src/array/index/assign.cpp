#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/index/subscripts.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/view.hpp"
#include "run/limits.hpp"

namespace arrayport {
namespace {

using enum ElementType;

// The value as the target will hold it. The target keeps its class wherever Octave's does.
Array converted_for(const Array& target, const Array& value) {
  const ElementType kept = target.part_type();
  if (is_floating(kept) || !is_floating(value.part_type())) return cast(value, kept);
  if (is_complex(value.type())) return kept == logical ? cast(value, f64) : value;
  return cast(value, kept == logical && value.part_type() == f32 ? f64 : kept);
}

std::vector<Extent> without_ones(const Shape& shape) {
  std::vector<Extent> extents(shape.extents().begin(), shape.extents().end());
  std::erase(extents, 1);
  return extents;
}

// In an array that has no extent yet, colons take theirs from the value.
void fit_colons(Region& region, std::span<const Subscript> subscripts, const Shape& value) {
  const auto is_colon = [&](Axis axis) { return std::holds_alternative<All>(subscripts[axis]); };
  std::vector<Axis> open;
  for (Axis axis = 0; axis < region.size(); ++axis) {
    const auto* array = std::get_if<Array>(&subscripts[axis]);
    const bool is_mask = array != nullptr && array->part_type() == logical;
    if (is_colon(axis) || is_mask || region[axis].count != 1) open.push_back(axis);
  }
  const bool all_colons =
      std::all_of(open.begin(), open.end(), is_colon) && open.size() == region.size();
  const bool matches = all_colons || open.size() == value.rank();
  const Shape source = matches ? value : Shape(without_ones(value));
  if (!matches && region.size() > 2) std::erase_if(open, std::not_fn(is_colon));
  for (std::size_t k = 0; k < open.size(); ++k) {
    if (is_colon(open[k])) region[open[k]].count = source[k];
  }
}

// The target's shape once it holds the region, whose extents are made to match.
Shape grow(const Shape& shape, Selection& selection) {
  Region& region = selection.region;
  Extents extents;
  bool grows = false;
  for (Axis axis = 0; Run & run : region) {
    const Extent needed = selection.extent_needed(axis++);
    grows |= needed > run.extent;
    extents.push_back(run.extent = std::max(run.extent, needed));
  }
  if (!grows) return shape;
  if (region.size() >= shape.rank()) return Shape(span_of(extents));
  if (region.size() == 1 && shape.rank() == 2) {
    if (shape[0] <= 1) return {1, extents[0]};
    if (shape[1] == 1) return {extents[0], 1};
  }
  throw Error(ErrorCode::invalid, "A(I) = X: cannot resize a ", shape, " array to hold ",
              Shape(span_of(extents)), ": the new shape is ambiguous");
}

// Whether values of this type can be written into the target's own memory, unseen by anything else.
bool make_writable(const Array& target, ElementType type) {
  graph::Node& node = node_of(target);
  if (node.type != type && !is_complex(node.type)) return false;
  if (node.holders == 1) run::evaluate(graph_of(target), {&node});
  if (!node.is_stored() || !run::make_private(graph_of(target), node)) return false;
  graph_of(target).overwrite(node);
  return true;
}

// A copy of the target, grown to `shape`. It may leave out a region that is about to be written.
Assembly copy_of(const Array& target, ElementType type, const Shape& shape, const Region* skipped) {
  if (node_of(target).kind != graph::Kind::constant) compute(target);
  Assembly result(target, is_complex(target) ? type_of(target) : type, shape);
  if (shape != target.shape()) {
    const Region old = corner_of(shape, target.shape());
    const Array zero = filled(target, type, 0);
    if (target.count() == 0) {
      result.write(corner_of(shape, shape), zero);
    } else {
      for (const Region& slab : complement_of(old)) result.write(slab, zero);
      result.write(old, target);
    }
  } else if (skipped != nullptr && is_solid(*skipped) &&
             shape_of(*skipped).count() > shape.count() / 4) {
    for (const Region& slab : complement_of(*skipped)) {
      result.write(slab, view(target, shape_of(slab), map_of(slab)));
    }
  } else {
    result.write(corner_of(shape, shape), target);
  }
  return result;
}

void assign_region(Array& target, const Shape& shape, const Region& region, const Array& values) {
  if (shape == target.shape() && make_writable(target, type_of(values))) {
    const Array converted = convert(values, type_of(target));
    run::write(graph_of(target), *node_of(target).data, map_of(region), node_of(converted),
               run::Atomicity::one_launch);
    return;
  }
  Assembly result = copy_of(target, type_of(values), shape, &region);
  result.write(region, values);
  target = std::move(result).finish();
}

void assign_scattered(Array& target, const Shape& shape, const Selection& selection,
                      const Array& values) {
  const ElementType type = is_complex(target) ? type_of(target) : type_of(values);
  const Array places = selection.positions(target.runtime());
  const Array converted =
      values.count() == 1 ? stretch(convert(values, type), places.shape()) : convert(values, type);
  const unsigned mode =
      selection.is_distinct || values.count() == 1 ? AP_SCATTER_DISTINCT : AP_SCATTER_LAST;
  compute(places);  // these first, so that they no longer count as readers of the target
  compute(converted);
  if (shape == target.shape() && make_writable(target, type)) {
    return scatter_in_place(target, mode, places, converted);
  }
  Array result = copy_of(target, type, shape, nullptr).finish();
  scatter_in_place(result, mode, places, converted);
  target = std::move(result);
}

// x(mask) = scalar is elementwise, so it fuses.
bool is_masked_fill(const Array& target, std::span<const Subscript> subscripts,
                    const Array& value) {
  const auto* mask = subscripts.size() == 1 ? std::get_if<Array>(subscripts.data()) : nullptr;
  return mask != nullptr && mask->part_type() == logical && mask->count() == target.count() &&
         value.count() == 1;
}

}  // namespace

bool fits(const Region& region, const Shape& value) {
  if (value.count() == 1) return true;
  if (region.size() == 1) return region[0].count == value.count();
  const Shape shape = shape_of(region);
  return shape == value || without_ones(shape) == without_ones(value);
}

void assign(Array& target, std::span<const Subscript> subscripts, const Array& value) {
  if (subscripts.empty()) throw Error(ErrorCode::invalid, "assign: there is no subscript");
  if (is_masked_fill(target, subscripts, value)) {
    const Array filling = converted_for(target, value);
    target = select(reshape(std::get<Array>(subscripts[0]), target.shape()), filling,
                    cast(target, filling.part_type()));
    return;
  }

  Selection selection = select_from(target, subscripts);
  Region& region = selection.region;
  const auto extents = target.shape().extents();
  if (region.size() > 1 && *std::max_element(extents.begin(), extents.end()) == 0) {
    fit_colons(region, subscripts, value.shape());
  }
  if (!fits(region, value.shape())) {
    const bool moves_nothing = value.count() == 0 && shape_of(region).count() == 0;
    if (moves_nothing && region.size() == 2) return;
    if (moves_nothing && region.size() > 2) {
      throw Error(ErrorCode::unsupported, "=: an empty ", value.shape(), " value into ",
                  shape_of(region));
    }
    throw Error(ErrorCode::nonconformant, "=: nonconformant arguments (op1 is ", shape_of(region),
                ", op2 is ", value.shape(), ")");
  }
  const Shape shape = grow(target.shape(), selection);
  const Array values = converted_for(target, value);
  const bool is_scattered = !selection.is_strided() && shape_of(region).count() > 0;
  if (!is_scattered && shape_of(region).count() == shape.count() &&
      map_of(region).is_contiguous()) {
    target = values.count() == 1 ? broadcast(values, shape) : reshape(values, shape);
    return;
  }

  const CheckedScope scope(target, values);
  if (is_scattered) {
    assign_scattered(target, shape, selection, values);
  } else {
    assign_region(target, shape, region, values);
  }
}

}  // namespace arrayport
