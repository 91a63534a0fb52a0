#include "arrayport/search.hpp"

#include <algorithm>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/index/subscripts.hpp"
#include "array/layout/region.hpp"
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

// Where values fall in a sorted table, in one kernel.
struct Search {
  Search(const Array& given_table, const Array& given_values)
      : table(given_table), values(given_values) {
    require_real("lookup", table);
    require_real("lookup", values);
    const ElementType type = type_of(table) == type_of(values)
                                 ? type_of(table)
                                 : precision_of(type_of(table), type_of(values));
    table = flatten(convert(table, type));
    values = convert(values, type);
    is_descending = check_once(last() < first());
    place = is_evenly_spaced() ? convert(nearest_step(values), i64) : bisection();
  }

  Array first() const { return part_along(table, 0, 0, 1); }
  Array last() const { return part_along(table, 0, table.count() - 1, 1); }

  // Each operation here keeps the order of its arguments. So if every entry gets its own position,
  // a value between two entries gets the position of one of them. NaN gets the last.
  Array nearest_step(const Array& x) const {
    const auto steps = static_cast<double>(table.count() - 1);
    const Array scale =
        apply(Op::divide, filled(x, type_of(x), steps), apply(Op::subtract, last(), first()));
    const Array scaled = apply(Op::multiply, apply(Op::subtract, x, first()), scale);
    return apply(Op::maximum,
                 apply(Op::minimum, apply(Op::floor, apply(Op::add, scaled, 0.5)), steps), 0);
  }

  // Nearly enough for `nearest_step`. Finding that out takes a wait, which only many values repay.
  bool is_evenly_spaced() const {
    constexpr Extent fewest_values = 4096;
    constexpr Extent longest = 1 << 22;  // a single counts this far in halves
    if (!is_floating(type_of(table)) || table.count() < 3 || table.count() > longest ||
        values.count() < std::max(fewest_values, table.count())) {
      return false;
    }
    const Array own = convert(positions(table.runtime(), table.shape()), type_of(table));
    return !check_once(apply(Op::not_equal, nearest_step(table), own));
  }

  Array bisection() const {
    Array below = filled(table, i64, 0, values.shape());
    for (Extent length = table.count(); length > 1; length -= length / 2) {
      const Extent half = length / 2;
      const Array middle = apply(Op::add, below, static_cast<double>(half));
      below = choose(is_past(middle), below, middle);
    }
    return below;
  }

  Array is_past(const Array& position) const {
    return is_descending ? take(table, position) < values : values < take(table, position);
  }

  Array table;
  Array values;
  bool is_descending = false;
  // For each value, a position with no entry past the value before it, and only such after it.
  std::optional<Array> place;
};

}  // namespace

Array find(const Array& x, Extent limit, End end) {
  const CheckedScope scope(x);
  const auto nonzero = [](const Array& y) { return is_logical(y) ? y : y != 0; };
  // The mask of the elements from `start` on.
  const auto picks_in = [&](const Array& mask, Extent start) {
    const Extent all = count_true(mask);
    const Extent count = std::min(all, limit);
    const Extent skipped = end == End::last ? all - count : 0;
    const Array found = true_subscripts(mask, {skipped + count, 1});
    const Array kept = view(found, shape_of_found(x.shape(), count),
                            Strided::contiguous(count, static_cast<std::int64_t>(skipped)));
    return start == 0 ? kept : kept + static_cast<double>(start);
  };
  for (const Extent length : lengths_to_try(x, x.count())) {
    if (length < limit) continue;
    const Extent start = end == End::last ? x.count() - length : 0;
    const Array mask = nonzero(
        view(x, {length, 1}, Strided::contiguous(length, static_cast<std::int64_t>(start))));
    if (count_true(mask) >= limit) return picks_in(mask, start);
  }
  return picks_in(nonzero(x), 0);
}

Array lookup(const Array& table, const Array& values) {
  const CheckedScope scope(table, values);
  if (table.count() == 0) return filled(table, f64, 0, values.shape());
  const Search found(table, values);
  return convert(*found.place, f64) + !found.is_past(*found.place);
}

Array lookup_match(const Array& table, const Array& values) {
  const CheckedScope scope(table, values);
  if (table.count() == 0) return filled(table, f64, 0, values.shape());
  const Search found(table, values);
  return (convert(*found.place, f64) + 1) * (take(found.table, *found.place) == found.values);
}

}  // namespace arrayport
