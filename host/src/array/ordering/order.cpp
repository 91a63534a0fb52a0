#include "arrayport/order.hpp"

#include <algorithm>
#include <cmath>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "array/index/subscripts.hpp"
#include "array/layout/region.hpp"
#include "array/ordering/selection.hpp"
#include "array/reductions/reduction.hpp"
#include "arrayport/create.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

using enum ElementType;

unsigned mode_of(Direction direction) {
  return direction == Direction::descending ? AP_SORT_DESCENDING : 0;
}

// The i64 order along each line. Each sort is stable, so it keeps the order of those before it.
Array order_by(std::span<const Array> keys, const Reduction& lines, Direction direction) {
  const unsigned mode = AP_SORT_ORDER | mode_of(direction);
  Array order = sort_lines(keys.front(), lines.extents(), mode);
  for (const Array& key : keys.subspan(1)) {
    order = lines.pick(order, sort_lines(lines.pick(key, order), lines.extents(), mode));
  }
  return order;
}

// `x` has been narrowed.
Array sorted(const Reduction& lines, Direction direction) {
  const Array& x = lines.input();
  if (lines.length() <= 1 || x.count() == 0) return unchanged(x);
  if (is_complex(x)) return lines.pick(x, order_by(ordering_keys(x), lines, direction));
  return sort_lines(x, lines.extents(), mode_of(direction));
}

// From the first `columns` columns.
std::vector<Array> keys_of_rows(const Array& x, Extent columns) {
  if (x.shape().rank() > 2)
    throw Error(ErrorCode::invalid, "sortrows: ", x.shape(), " is not a matrix");
  narrow(x);
  std::vector<Array> keys;
  for (Extent column = columns; column-- > 0;) {
    for (Array& key : ordering_keys(part_along(x, 1, column, 1))) keys.push_back(std::move(key));
  }
  return keys;
}

Array precedes(const Array& a, const Array& b) { return !((b <= a) | isnan(a)); }

// Whether the later columns matter: two rows tie in the first `columns`, and differ after them.
// `order` sorts the rows by those first ones.
bool has_undecided_tie(const Array& x, const Array& order, Extent columns) {
  const Extent rows = x.extent(0);
  const Array starts = view(positions(x.runtime(), x.shape()), {1, x.extent(1)},
                            {{x.extent(1)}, {0, {static_cast<std::int64_t>(rows)}}});
  const auto rows_from = [&](Extent first) {
    return take(x, apply(Op::add, part_along(order, 0, first, rows - 1), starts));
  };
  const Array above = rows_from(0);
  const Array below = rows_from(1);
  const Array differs = precedes(above, below) | precedes(below, above);
  const Array ties = !any(part_along(differs, 1, 0, columns), 1);
  // Mostly there is no tie, and the later columns are never read.
  return holds_anywhere(ties) && holds_anywhere(ties & any(differs, 1));
}

// Whether each element of a column differs from all those before it.
Array first_occurrences(const Array& x) {
  const Extent pairs = x.count() - 1;
  const Array order = sort_lines(x, {1, x.count(), 1}, AP_SORT_ORDER);
  const Array later = part_along(order, 0, 1, pairs);
  return scatter(filled(x, logical, 1, x.shape()), AP_SCATTER_DISTINCT, later,
                 take(x, later) != take(x, part_along(order, 0, 0, pairs)));
}

// It is right even where a + b or b - a does not fit. `a` is not above `b`.
Array midpoint(const Array& a, const Array& b, Midpoint way) {
  if (is_logical(a)) return b;
  const Array by_sum = (a + b) / 2;
  const auto by_step = [&] { return a + (b - a) / 2; };
  if (is_integer(a)) {
    const Array steps_up = way == Midpoint::half_step ? (a >= 0) | (b < 0) : a >= 0;
    return select(steps_up, by_step(), select(b <= 0, b + (a - b) / 2, by_sum));
  }
  Array safe = select(isinf(by_sum), a / 2 + b / 2, by_sum);
  if (way == Midpoint::half_sum) return safe;
  const Array stepped = by_step();
  return select(isfinite(stepped) & (a != b), stepped, safe);
}

Reduction lines_of_statistic(std::string_view operation, const Array& x, const Axes& axes) {
  if (x.count() == 0)
    throw Error(ErrorCode::invalid, operation, ": a ", x.shape(), " array is empty");
  narrow(x);
  return {x, axes};
}

}  // namespace

Array sort(const Array& x, Axis axis, Direction direction) {
  const CheckedScope scope(x);
  narrow(x);
  return sorted(Reduction(x, axis), direction);
}

Sorted sort_with_order(const Array& x, Axis axis, Direction direction) {
  const CheckedScope scope(x);
  narrow(x);
  const Reduction lines(x, axis);
  if (lines.length() <= 1 || x.count() == 0) return {unchanged(x), filled(x, f64, 1, x.shape())};
  const Array order = order_by(ordering_keys(x), lines, direction);
  return {lines.pick(x, order), counted_from_one(order, lines.length())};
}

Array order_of_rows(const Array& x, Direction direction) {
  const CheckedScope scope(x);
  // Each column takes a sort, and the first few of a wide matrix mostly decide the order.
  constexpr Extent growth = 8;
  narrow(x);
  for (Extent wanted = growth;; wanted *= growth) {
    const Extent columns = 2 * wanted < x.extent(1) && !is_complex(x) ? wanted : x.extent(1);
    const std::vector<Array> keys = keys_of_rows(x, columns);
    if (keys.empty() || x.extent(0) <= 1)
      return convert(positions(x.runtime(), {x.extent(0), 1}), f64) + 1;
    const Array order = order_by(keys, Reduction(keys.front(), 0), direction);
    if (columns == x.extent(1) || !has_undecided_tie(x, order, columns))
      return counted_from_one(order, x.extent(0));
  }
}

bool has_sorted_rows(const Array& x, Direction direction) {
  const CheckedScope scope(x);
  if (x.extent(0) <= 1) return true;
  const std::vector<Array> keys = keys_of_rows(x, x.extent(1));
  const Extent lower = direction == Direction::ascending ? 0 : 1;
  const auto has_inversion = [&](Extent rows) {
    std::optional<Array> is_inverted;
    for (const Array& key : keys) {
      const Array low = part_along(key, 0, lower, rows - 1);
      const Array high = part_along(key, 0, 1 - lower, rows - 1);
      is_inverted = is_inverted ? precedes(high, low) | (*is_inverted & !precedes(low, high))
                                : precedes(high, low);
      scope.admit(*is_inverted);
    }
    return is_inverted && holds_anywhere(*is_inverted);
  };
  return std::ranges::none_of(lengths_to_try(x, x.extent(0)), has_inversion) &&
         !has_inversion(x.extent(0));
}

Array nth_element(const Array& x, Axis axis, Extent first, Extent count) {
  if (first > x.extent(axis) || count > x.extent(axis) - first) {
    throw Error(ErrorCode::out_of_range, "nth_element: ", count, " ranks from ", first,
                " do not fit in ", x.extent(axis));
  }
  const CheckedScope scope(x);
  narrow(x);
  const Reduction lines(x, axis);
  if (const std::optional<Array> few = select_ranks(lines, first, count))
    return reshape(*few, x.shape().with_extent(axis, count));
  return part_along(sorted(lines, Direction::ascending), axis, first, count);
}

Array median(const Array& x, const Axes& axes, Nans nans, Midpoint way) {
  const CheckedScope scope(x);
  const Reduction lines = lines_of_statistic("median", x, axes);
  const Extent middles = 2 - lines.length() % 2;
  if (const std::optional<Array> few = nans == Nans::include
                                           ? select_ranks(lines, (lines.length() - 1) / 2, middles)
                                           : std::nullopt) {
    const Array middle =
        midpoint(part_along(*few, 0, 0, 1), part_along(*few, 0, middles - 1, 1), way);
    const bool has_nan = is_floating(type_of(x)) && holds_anywhere(isnan(x));
    return has_nan ? filled(x, type_of(x), NAN) : middle;
  }
  const Array ordered = sorted(lines, Direction::ascending);
  const auto at = [&](const Array& index) {
    return lines.pick(ordered, convert(stretch(index, lines.result_shape()), i64));
  };
  const Array length = filled(x, f64, static_cast<double>(lines.length()));
  const Array count =
      nans == Nans::omit ? lines.reduce(AP_OP_FOLD_SUM, convert(!isnan(ordered), f64), 0) : length;
  const Array last = maximum(count - 1, filled(x, f64, 0));
  const Array middle = midpoint(at(floor(last / 2)), at(ceil(last / 2)), way);
  return is_floating(type_of(x)) ? select(isnan(at(last)), filled(x, x.part_type(), NAN), middle)
                                 : middle;
}

Mode mode(const Array& x, const Axes& axes) {
  const CheckedScope scope(x);
  const Reduction lines = lines_of_statistic("mode", x, axes);
  if (lines.length() == 1) return {unchanged(x), filled(x, f64, 1, x.shape())};
  const Array ordered = sorted(lines, Direction::ascending);
  const Array index = lines.indices();
  const Array zero = filled(x, i64, 0);
  const Array repeats =
      ordered == lines.pick(ordered, apply(Op::maximum, apply(Op::subtract, index, 1), 0));
  // How many equal elements stand before each.
  const Array streak =
      index - scan(AP_OP_FOLD_MAXIMUM, choose(repeats, zero, index), lines.extents());
  const Array longest = lines.reduce(AP_OP_FOLD_MAXIMUM, streak, 0);
  const Array past_the_end = filled(x, i64, static_cast<double>(lines.length()));
  const Array first = lines.reduce(AP_OP_FOLD_MINIMUM,
                                   choose(streak == lines.spread(longest), index, past_the_end), 0);
  return {lines.pick(ordered, first), convert(longest, f64) + 1};
}

Array random_permutation(const Runtime& runtime, Extent highest, Extent count) {
  if (count > highest)
    throw Error(ErrorCode::invalid, "randperm: cannot draw ", count, " of ", highest);
  // Of independent draws, those that come for the first time are in random order. With so many to
  // choose from, few come twice.
  constexpr Extent choices_per_draw = 16;
  for (Extent draws = count + count / 8 + 8; draws <= highest / choices_per_draw; draws *= 2) {
    const Array picks =
        random_integers(runtime, f64, {draws, 1}, 1, static_cast<std::int64_t>(highest));
    const CheckedScope scope(picks);
    const Array is_new = first_occurrences(picks);
    if (count_true(is_new) >= count) return compress(picks, is_new, {1, count});
  }
  const Array order = sort_with_order(uniform(runtime, f64, {1, highest}), 1).order;
  const CheckedScope scope(order);
  return part_along(order, 1, 0, count);
}

}  // namespace arrayport
