// What subscripts mean against a shape.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "array/layout/region.hpp"
#include "arrayport/index.hpp"
#include "arrayport/subscript_bound.hpp"

namespace arrayport {

// What some subscripts pick. It may pass the end of the array.
struct Selection {
  // An axis on which the positions are not evenly spaced. Its run gives only their number.
  struct List {
    Axis axis;
    Positions positions;
  };

  Region region;
  std::vector<List> lists;
  bool is_distinct = true;  // known to pick no element twice

  bool is_strided() const { return lists.empty() && is_distinct; }
  // The least extent that holds what is picked along an axis.
  Extent extent_needed(Axis axis) const;
  // Throws `out_of_range` if it passes the end of `shape`.
  void check_inside(const Shape& shape) const;
  // The i64 position of each picked element, in the region's shape. It needs an open Scope.
  Array positions(const Runtime& runtime) const;
};

// The last axes of `x` count as one if there are fewer subscripts than axes. Throws
// `bad_subscript`.
Selection select_from(const Array& x, std::span<const Subscript> subscripts);

// The shape of x(subscripts...).
Shape shape_of_result(const Array& x, std::span<const Subscript> subscripts,
                      const Selection& selection);
// Whether a value of this shape can be assigned to the region.
bool fits(const Region& region, const Shape& value);

// Whether exactly one extent is not 1.
bool is_vector(const Shape& shape);
// `count` elements along the axis of a vector; otherwise a column.
Shape vector_like(const Shape& shape, Extent count);

// How many elements of a logical array are true. It needs a `CheckedScope`, and waits only once.
Extent count_true(const Array& mask);
// The shape of a mask's positions as a subscript.
Shape shape_of_picks(const Array& mask);

}  // namespace arrayport
