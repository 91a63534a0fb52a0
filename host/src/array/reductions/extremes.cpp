// The least and the greatest element, and where they are.
#include <cmath>
#include <optional>

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "array/core/scope.hpp"
#include "array/reductions/reduction.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/view.hpp"
#include "plan/simplify.hpp"

namespace arrayport {
namespace {

using enum ElementType;

// The index of the first true element, or 0 if there is none, as among NaNs. `type` holds it.
Array first_true(const Reduction& reduction, const Array& found, ElementType type = i64) {
  const Array past_the_end = filled(found, type, static_cast<double>(reduction.length()));
  const Array first =
      reduction.reduce(AP_OP_FOLD_MINIMUM, choose(found, reduction.indices(type), past_the_end), 0);
  return choose(first == past_the_end, filled(found, type, 0), first);
}

// A kernel whose values all have one type keeps them in one kind of vector.
ElementType index_type_beside(const Array& x, Extent length) {
  return is_floating(type_of(x)) && length < (1U << 24U) ? type_of(x) : i64;
}

// Of the first extreme of complex values, which are ordered by two keys.
Array first_index(unsigned opcode, const Reduction& reduction) {
  const Array& x = reduction.input();
  const auto is_best = [&](const Array& key) {
    return key == reduction.spread(reduction.reduce(opcode, key, 0));
  };
  const std::vector<Array> keys = ordering_keys(x);
  const Array angles = choose(is_best(keys.back()), keys.front(), filled(x, x.part_type(), NAN));
  return first_true(reduction, is_best(angles));
}

// Found by folds that pass over NaN, since a gather could not run in slices.
Array first_complex(unsigned opcode, const Reduction& reduction) {
  const Array& x = reduction.input();
  const Array is_first = reduction.indices() == reduction.spread(first_index(opcode, reduction));
  const auto part = [&](Op which) {
    const Array only = choose(is_first, apply(which, x), filled(x, x.part_type(), NAN));
    return reduction.reduce(AP_OP_FOLD_MAXIMUM, only, 0);
  };
  return apply(Op::complex, part(Op::real), part(Op::imag));
}

// Along an empty axis there is no extreme, and the axis stays empty.
Shape shape_of_nothing(const Array& x, const Axes& axes) {
  return axes.is_all() ? Shape{0, 1} : x.shape();
}

Array extreme(unsigned opcode, const Array& values, const Axes& axes, Nans nans) {
  return replayable(
      [opcode, axes, nans](const Array& x) {
        narrow(x);
        const Reduction reduction(x, axes);
        if (reduction.length() == 0) return reshape(x, shape_of_nothing(x, axes));
        Array best = is_complex(x) ? first_complex(opcode, reduction)
                                   : reduction.reduce(opcode, reduction.input(), 0);
        if (nans == Nans::omit || !is_floating(type_of(x))) return best;
        const Array has_nan = reduction.reduce(AP_OP_FOLD_MAXIMUM, isnan(reduction.input()), 0);
        return choose(has_nan, filled(x, type_of(x), NAN), best);
      },
      values);
}

// The type of (value, index) pairs that holds these exactly, if the device folds such pairs and a
// short reduction is not better unrolled.
std::optional<ElementType> pair_type(unsigned opcode, const Reduction& reduction) {
  const Array& x = reduction.input();
  const ElementType type = type_of(x);
  if (is_complex(type) || (is_integer(type) && size_of(type) == 8) || reduction.length() < 2 ||
      plan::is_short_reduction(reduction.length(), reduction.result_shape().count())) {
    return std::nullopt;
  }
  const bool fits_single = (type == f32 || size_of(type) < 4) && reduction.length() <= (1U << 24U);
  const ElementType pair = fits_single ? complex_f32 : complex_f64;
  return graph_of(x).devices.selected().accepts(opcode, pair, {&pair, 1}) ? std::optional(pair)
                                                                          : std::nullopt;
}

// In one pass. Nothing if there is no type for the pairs, or `x` may yet turn out to be complex.
std::optional<Extreme> extreme_of_pairs(unsigned opcode, const Array& x, const Axes& axes) {
  const Scope scope(x);
  const Reduction reduction(x, axes);
  const unsigned fold =
      opcode == AP_OP_FOLD_MINIMUM ? AP_OP_FOLD_LEAST_PAIR : AP_OP_FOLD_GREATEST_PAIR;
  if (x.count() == 0 || node_of(x).speculative) return std::nullopt;
  const std::optional<ElementType> type = pair_type(fold, reduction);
  if (!type) return std::nullopt;
  const Array pairs = apply(Op::complex, convert(reduction.input(), part_type(*type)),
                            convert(reduction.indices(), part_type(*type)));
  const Array best = reduction.reduce(fold, pairs, 0);
  return Extreme{convert(apply(Op::real, best), type_of(x)),
                 counted_from_one(apply(Op::imag, best), reduction.length())};
}

Extreme extreme_with_index(unsigned opcode, const Array& values, const Axes& axes) {
  if (std::optional<Extreme> found = extreme_of_pairs(opcode, values, axes))
    return std::move(*found);
  // A value has the same bits wherever it is computed, so the extreme is found again by comparing.
  const auto index = [opcode, axes](const Array& x, const Array& best) {
    narrow(x);
    const Reduction reduction(x, axes);
    if (reduction.length() == 0) return filled(x, f64, 0, shape_of_nothing(x, axes));
    const Array first = is_complex(x)
                            ? first_index(opcode, reduction)
                            : first_true(reduction, reduction.input() == reduction.spread(best),
                                         index_type_beside(x, reduction.length()));
    return counted_from_one(first, reduction.length());
  };
  const Array best = extreme(opcode, values, axes, Nans::omit);
  return {best, replayable(index, values, best)};
}

}  // namespace

Array min(const Array& x, const Axes& axes, Nans nans) {
  return extreme(AP_OP_FOLD_MINIMUM, x, axes, nans);
}
Array max(const Array& x, const Axes& axes, Nans nans) {
  return extreme(AP_OP_FOLD_MAXIMUM, x, axes, nans);
}
Extreme min_with_index(const Array& x, const Axes& axes) {
  return extreme_with_index(AP_OP_FOLD_MINIMUM, x, axes);
}
Extreme max_with_index(const Array& x, const Axes& axes) {
  return extreme_with_index(AP_OP_FOLD_MAXIMUM, x, axes);
}

}  // namespace arrayport
