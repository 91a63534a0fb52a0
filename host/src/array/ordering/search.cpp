#include "arrayport/search.hpp"

#include <algorithm>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/index/subscripts.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

using enum ElementType;

Shape shape_of_found(const Shape& shape, Extent count) {
  const auto later = shape.extents().subspan(1);
  const bool is_void = shape[0] == 0 && std::count(later.begin(), later.end(), 0) > 0;
  if (is_void || (shape.count() == 1 && count == 0)) return {0, 0};
  return shape[0] == 1 && shape.rank() == 2 ? Shape{1, count} : Shape{count, 1};
}

// A bisection, unrolled into one kernel.
struct Bisection {
  Bisection(const Array& given_table, const Array& given_values)
      : table(given_table), values(given_values) {
    require_real("lookup", table);
    require_real("lookup", values);
    const ElementType type = type_of(table) == type_of(values)
                                 ? type_of(table)
                                 : precision_of(type_of(table), type_of(values));
    table = flatten(convert(table, type));
    values = convert(values, type);
    const Extent last = table.count() - 1;
    is_descending = holds_anywhere(part_along(table, 0, last, 1) < part_along(table, 0, 0, 1));

    below = filled(table, i64, 0, values.shape());
    for (Extent length = table.count(); length > 1; length -= length / 2) {
      const Extent half = length / 2;
      const Array guess = apply(Op::add, *below, static_cast<double>(half));
      below = choose(is_past(guess), *below, guess);
    }
  }

  Array is_past(const Array& position) const {
    return is_descending ? take(table, position) < values : values < take(table, position);
  }

  Array table;
  Array values;
  bool is_descending = false;
  std::optional<Array> below;  // the last position that is not past each value, or else 0
};

}  // namespace

Array find(const Array& x, Extent limit, End end) {
  const CheckedScope scope(x);
  const Array mask = is_logical(x) ? x : x != 0;
  const Extent all = count_true(mask);
  const Extent count = std::min(all, limit);
  const Extent skipped = end == End::last ? all - count : 0;
  const Array found = part_along(true_positions(mask, {skipped + count, 1}), 0, skipped, count);
  return convert(reshape(found, shape_of_found(x.shape(), count)), f64) + 1;
}

Array lookup(const Array& table, const Array& values) {
  const CheckedScope scope(table, values);
  if (table.count() == 0) return filled(table, f64, 0, values.shape());
  const Bisection found(table, values);
  return convert(*found.below, f64) + !found.is_past(*found.below);
}

Array lookup_match(const Array& table, const Array& values) {
  const CheckedScope scope(table, values);
  if (table.count() == 0) return filled(table, f64, 0, values.shape());
  const Bisection found(table, values);
  return (convert(*found.below, f64) + 1) * (take(found.table, *found.below) == found.values);
}

}  // namespace arrayport
