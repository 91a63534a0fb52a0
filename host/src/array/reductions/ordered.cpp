#include "array/reductions/ordered.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "array/layout/region.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

using enum ElementType;

// A processor's few threads can each take a line. A GPU needs far more work-items than lines.
bool has_long_lines(const Reduction& lines) {
  const bool is_processor =
      graph_of(lines.input()).devices.selected().context.computes_in_host_memory();
  return lines.length() >= (is_processor ? 4096 : 256);
}

// Along the middle of three axes. Each lane multiplies a few factors, which lie far apart so that
// the lanes lie side by side.
template <class Factor>
Array product_in_lanes(const Array& x, const Factor& factor) {
  constexpr Extent per_lane = 32;
  const Extent lanes = x.extent(1) / per_lane;
  if (lanes < per_lane / 4) return product_in_order(factor(x), 1);
  const Extent whole = lanes * per_lane;
  const Array body =
      reshape(part_along(x, 1, 0, whole), {x.extent(0) * lanes, per_lane, x.extent(2)});
  const Array of_lanes =
      reshape(product_in_order(factor(body), 1), x.shape().with_extent(1, lanes));
  Array product = product_in_lanes(of_lanes, std::identity());
  if (whole == x.extent(1)) return product;
  return product * product_in_order(factor(part_along(x, 1, whole, x.extent(1) - whole)), 1);
}

// A real product that has come to 0, Inf or NaN takes from its later factors only their signs, and
// whether they are such values too. Those can be multiplied in any order.
std::optional<Array> product_by_its_start(const Array& x) {
  const auto is_absorbing = [](const Array& y) { return (y == 0) | !isfinite(y); };
  for (Extent taken = 1024; !is_complex(x) && taken <= x.extent(1) / 4; taken *= 8) {
    const Array start = product_in_order(part_along(x, 1, 0, taken), 1);
    compute(start);
    if (holds_anywhere(!is_absorbing(start))) continue;
    return start *
           product_in_lanes(part_along(x, 1, taken, x.extent(1) - taken),
                            [&](const Array& y) { return choose(is_absorbing(y), y, sign(y)); });
  }
  return std::nullopt;
}

}  // namespace

// Every partial product lies between that of the factors under 1 and that of the factors over 1,
// or else is exactly zero.
Array product_along(const Reduction& lines, const Array& factors) {
  const auto in_order = [&] { return lines.reduce(AP_OP_FOLD_PRODUCT, factors, 1); };
  const auto [inner, length, outer] = lines.extents();
  if (!has_long_lines(lines) || factors.count() == 0) return in_order();
  const Array x = reshape(factors, {inner, length, outer});
  const Array least =
      product_in_lanes(x, [](const Array& y) { return apply(Op::minimum, abs(y) + (y == 0), 1); });
  const Array most =
      product_in_lanes(x, [](const Array& y) { return apply(Op::maximum, abs(y), 1); });
  const double smallest =
      x.part_type() == f32 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  const auto shaped = [&](const Array& y) { return reshape(y, lines.result_shape()); };
  return unless(shaped((least < 2 * smallest) | (most > 1 / smallest)),
                shaped(product_in_lanes(x, std::identity())), [&] {
                  const std::optional<Array> early = product_by_its_start(x);
                  return early ? shaped(*early) : in_order();
                });
}

// Every partial sum lies between that of the negative terms and that of the positive ones.
Array saturating_sum(const Reduction& lines) {
  const Array& x = lines.input();
  const auto in_order = [&] { return lines.reduce(AP_OP_FOLD_SUM, x, 0); };
  if (!has_long_lines(lines) || !is_signed_integer(type_of(x))) return in_order();
  const Array terms = convert(x, f64);
  const Array losses = lines.reduce(AP_OP_FOLD_SUM, apply(Op::minimum, terms, 0), 0);
  const Array gains = lines.reduce(AP_OP_FOLD_SUM, apply(Op::maximum, terms, 0), 0);
  // A double counts exactly up to 2^53.
  const double limit = std::ldexp(1, std::min(8 * static_cast<int>(size_of(type_of(x))) - 1, 53));
  return unless((losses <= -limit) | (gains >= limit), convert(losses + gains, type_of(x)),
                in_order);
}

}  // namespace arrayport
