#include <algorithm>
#include <vector>

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/layout/region.hpp"
#include "arrayport/index.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

bool is_void(const Shape& shape) { return shape == Shape{0, 0}; }

Shape concatenated_shape(const Shape& a, const Shape& b, Axis axis) {
  if (b.with_extent(axis, a[axis]) == a) return a.with_extent(axis, a[axis] + b[axis]);
  if (is_void(b)) return a;
  if (is_void(a)) return b;
  throw Error(ErrorCode::invalid, "cat: dimension mismatch (", a, " vs ", b, ")");
}

}  // namespace

Array concatenate(std::span<const Array> arrays, Axis axis) {
  if (arrays.empty()) throw Error(ErrorCode::invalid, "cat: there is no array");
  Shape shape = arrays[0].shape();
  for (const Array& x : arrays.subspan(1)) shape = concatenated_shape(shape, x.shape(), axis);

  const CheckedScope scope(arrays[0]);
  const bool has_integer = std::any_of(arrays.begin(), arrays.end(),
                                       [](const Array& x) { return is_integer(x.part_type()); });
  ElementType type = ElementType::logical;
  for (const Array& x : arrays) {
    scope.admit(x);
    if (has_integer) narrow(x);
    type = common_type("cat", type, type_of(x));
  }

  if (is_worth_deferring(arrays[0], sdk::byte_length(type, shape.count()), arrays.size())) {
    std::vector<Array> pieces;
    for (const Array& x : arrays) {
      if (x.count() > 0) pieces.push_back(convert(x, type));
    }
    return unchanged(side_by_side(pieces, axis));
  }

  Assembly result(arrays[0], type, shape);
  std::int64_t written = 0;
  for (const Array& x : arrays) {
    if (x.count() == 0) continue;
    Region region = corner_of(shape, x.shape());
    if (axis < region.size()) region[axis].first = written;
    result.write(region, x);
    written += static_cast<std::int64_t>(x.extent(axis));
  }
  return std::move(result).finish();
}

}  // namespace arrayport
