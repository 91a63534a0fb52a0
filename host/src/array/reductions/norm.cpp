// Inner products and norms.
#include <cmath>

#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/reductions/reduction.hpp"
#include "arrayport/elementwise.hpp"

namespace arrayport {
namespace {

using enum ElementType;

// Scaling by the largest element keeps every power in range.
Array scaled_norm(const Reduction& lines, double p) {
  const Array sizes = abs(lines.input());
  const Array zero = filled(sizes, type_of(sizes), 0);
  const Array largest = lines.reduce(p > 0 ? AP_OP_FOLD_MAXIMUM : AP_OP_FOLD_MINIMUM, sizes, 0);
  const Array scale = choose(isfinite(largest) & (largest > 0), largest, zero + 1);
  const Array total =
      lines.reduce(AP_OP_FOLD_SUM, apply(Op::power, sizes / lines.spread(scale), p), 0);
  return scale * apply(Op::power, total, 1 / p);
}

// One pass is enough unless a square leaves the range, which no single does as a double.
Array euclidean_norm(const Reduction& lines) {
  const Array& x = lines.input();
  const Array total = lines.reduce(AP_OP_FOLD_SUM, squared_magnitude(with_precision(x, f64)), 0);
  Array quick = convert(apply(Op::sqrt, total), x.part_type());
  if (x.part_type() == f32) return quick;
  return unless(isinf(total) | (total < 0x1p-900), quick, [&] { return scaled_norm(lines, 2); });
}

}  // namespace

Array dot(const Array& a, const Array& b, const Axes& axes) {
  if (a.shape() != b.shape()) {
    throw Error(ErrorCode::invalid, "dot: sizes of X and Y must match, not ", a.shape(), " and ",
                b.shape());
  }
  return replayable(
      [axes](const Array& x, const Array& y) {
        const bool has_integer = is_integer(x) || is_integer(y);
        const Reduction lines(floating(has_integer ? x * y : conj(x) * y), axes);
        return lines.reduce(AP_OP_FOLD_SUM, lines.input(), 0);
      },
      a, b);
}

Array vector_norm(const Array& values, double p, const Axes& axes) {
  if (!is_floating(values.part_type()) || std::isnan(p)) {
    throw Error(ErrorCode::wrong_type, "norm: there is no ", p, "-norm of ", values.part_type());
  }
  return replayable(
      [p, axes](const Array& x) {
        const Reduction lines(x, axes);
        const Array& terms = lines.input();
        if (lines.length() == 0) return filled(x, x.part_type(), 0, lines.result_shape());
        if (p == 0) return lines.reduce(AP_OP_FOLD_SUM, convert(abs(terms) > 0, x.part_type()), 0);
        if (p == 1) return lines.reduce(AP_OP_FOLD_SUM, abs(terms), 0);
        if (std::isinf(p)) return (p > 0 ? max : min)(abs(x), axes, Nans::include);
        return p == 2 ? euclidean_norm(lines) : scaled_norm(lines, p);
      },
      values);
}

}  // namespace arrayport
