#include <algorithm>

#include "array/folding.hpp"
#include "array/index/subscripts.hpp"
#include "array/observe.hpp"
#include "array/operation.hpp"
#include "array/primitive.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

// A slice of a vector lies along the same axis. Any other is a row.
Shape shape_of_slice(const Shape& source, Extent count) {
  const auto extents = source.extents();
  const bool is_vector = std::count(extents.begin(), extents.end(), 1) + 1 == std::ssize(extents);
  return is_vector ? source.with_extent(first_non_singleton(source), count) : Shape{1, count};
}

}  // namespace

Array index(const Array& x, std::span<const Subscript> subscripts) {
  if (subscripts.empty()) return x;
  const Region region = region_of(x.shape(), subscripts);
  check_inside(x.shape(), region);
  const bool is_one_slice = subscripts.size() == 1 && std::holds_alternative<Slice>(subscripts[0]);
  const Shape shape = is_one_slice ? shape_of_slice(x.shape(), region[0].count) : shape_of(region);
  graph::Strided map = map_of(region);
  if (shape.count() == x.count() && map.is_contiguous()) return reshape(x, shape);

  const Operation operation(x);
  confirm(x);  // a part of it cannot tell whether the whole is real
  return view(x, shape, std::move(map));
}

}  // namespace arrayport
