#include <algorithm>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "array/index/subscripts.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

// One subscript gives its own shape, except that a vector of a vector lies along the same axis.
Shape shape_of_linear(const Shape& source, const Shape& subscript) {
  return is_vector(source) && is_vector(subscript) ? vector_like(source, subscript.count())
                                                   : subscript;
}

}  // namespace

Shape shape_of_result(const Array& x, std::span<const Subscript> subscripts,
                      const Selection& selection) {
  if (subscripts.size() > 1 || std::holds_alternative<All>(subscripts[0]))
    return shape_of(selection.region);
  return shape_of_linear(x.shape(), selection.lists.empty()
                                        ? Shape{1, selection.region[0].count}
                                        : selection.lists[0].positions.from_zero.shape());
}

Array index(const Array& x, std::span<const Subscript> subscripts) {
  if (subscripts.empty()) return unchanged(x);
  if (const auto* mask = subscripts.size() == 1 ? std::get_if<Array>(subscripts.data()) : nullptr;
      mask != nullptr && mask->part_type() == ElementType::logical && mask->count() == x.count()) {
    const CheckedScope scope(x, *mask);
    return compress(x, *mask, shape_of_linear(x.shape(), shape_of_picks(*mask)));
  }

  const Selection selection = select_from(x, subscripts);
  selection.check_inside(x.shape());
  const Shape shape = shape_of_result(x, subscripts, selection);
  const bool is_view = selection.lists.empty() || shape.count() == 0;
  Strided map = map_of(selection.region);
  if (is_view && shape.count() == x.count() && map.is_contiguous()) return reshape(x, shape);

  const CheckedScope scope(x);  // a part of it cannot tell whether the whole is real
  if (is_view) return view(x, shape, std::move(map));
  for (const Selection::List& list : selection.lists) scope.admit(list.positions.from_zero);
  return take(x, reshape(selection.positions(x.runtime()), shape));
}

}  // namespace arrayport
