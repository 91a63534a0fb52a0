#include "arrayport/scan.hpp"

#include <array>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/layout/region.hpp"
#include "array/reductions/reduction.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/index.hpp"

namespace arrayport {
namespace {

using enum ElementType;

Array scan_along(unsigned fold, const Array& x, Axis axis) {
  return scan(fold, x, lines_along(x.shape(), axis));
}

Array running_value(unsigned fold, const Array& x, Axis axis) {
  const CheckedScope scope(x);
  require_real(fold == AP_OP_FOLD_MINIMUM ? "cummin" : "cummax", x);
  return scan_along(fold, x, axis);
}

// The index is that of the last element to have changed the running extreme.
Extreme running_extreme(unsigned fold, const Array& x, Axis axis) {
  const CheckedScope scope(x);
  const Array best = running_value(fold, x, axis);
  if (x.count() == 0) return {x, filled(x, f64, 0, x.shape())};
  const Reduction lines(x, axis);
  const Array before =
      lines.pick(best, apply(Op::maximum, apply(Op::subtract, lines.indices(), 1), 0));
  const Array changes = choose((best != before) & !isnan(best), lines.indices(), filled(x, i64, 0));
  return {best, convert(scan_along(AP_OP_FOLD_MAXIMUM, changes, axis), f64) + 1};
}

}  // namespace

Array cumsum(const Array& x, Axis axis, Nans nans) {
  const CheckedScope scope(x);
  return scan_along(AP_OP_FOLD_SUM, without_nans(floating(x), nans, 0), axis);
}

Array cumprod(const Array& x, Axis axis, Nans nans) {
  const CheckedScope scope(x);
  return scan_along(AP_OP_FOLD_PRODUCT, without_nans(floating(x), nans, 1), axis);
}

Array native_cumsum(const Array& x, Axis axis) {
  const CheckedScope scope(x);
  return scan_along(is_logical(x) ? AP_OP_FOLD_MAXIMUM : AP_OP_FOLD_SUM, x, axis);
}

Array cummin(const Array& x, Axis axis) { return running_value(AP_OP_FOLD_MINIMUM, x, axis); }
Array cummax(const Array& x, Axis axis) { return running_value(AP_OP_FOLD_MAXIMUM, x, axis); }
Extreme cummin_with_index(const Array& x, Axis axis) {
  return running_extreme(AP_OP_FOLD_MINIMUM, x, axis);
}
Extreme cummax_with_index(const Array& x, Axis axis) {
  return running_extreme(AP_OP_FOLD_MAXIMUM, x, axis);
}

Array diff(const Array& x, Axis axis) {
  const CheckedScope scope(x);
  const Extent count = std::max<Extent>(x.extent(axis), 1) - 1;
  return part_along(x, axis, 1, count) - part_along(x, axis, 0, count);
}

Array gradient(const Array& x, Axis axis, double spacing) {
  const CheckedScope scope(x);
  const Extent length = x.extent(axis);
  if (length < 2) return filled(x, x.part_type(), 0, x.shape());
  const auto slope = [&](Extent first, Extent gap, Extent count) {
    const Array rise = part_along(x, axis, first + gap, count) - part_along(x, axis, first, count);
    if (spacing == 0) narrow(rise);  // or a zero imaginary part would become NaN
    return rise / (static_cast<double>(gap) * spacing);
  };
  return concatenate(std::array{slope(0, 1, 1), slope(0, 2, length - 2), slope(length - 2, 1, 1)},
                     axis);
}

}  // namespace arrayport
