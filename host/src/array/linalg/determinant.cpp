// The determinant, as a product of pivots.
#include <cmath>
#include <limits>
#include <vector>

#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "array/layout/structure.hpp"
#include "array/linalg/matrices.hpp"
#include "array/linalg/routines.hpp"
#include "array/reductions/reduction.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/linalg.hpp"
#include "arrayport/pages.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/scan.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

// For each page, 1 or -1, by the number of pairs that are out of order.
Array sign_of_permutation(const Array& order) {
  const Array is_inverted = apply(Op::less, page_transpose(order), order);
  const Array pairs = sum(is_inverted & above_diagonal(is_inverted), Axes(std::vector<Axis>{0, 1}));
  return 1 - 2 * apply(Op::mod, pairs, 2);
}

// Two to this power, and to its negative, are normal numbers.
int widest_exponent(const Array& x) {
  return x.part_type() == ElementType::f32 ? -std::numeric_limits<float>::min_exponent
                                           : -std::numeric_limits<double>::min_exponent;
}

// In two steps, since the power alone may be out of range.
Array times_power_of_two(const Array& x, const Array& exponent) {
  const auto power = [&](const Array& part) {
    const double widest = widest_exponent(x);
    return apply(Op::power, filled(x, x.part_type(), 2),
                 apply(Op::maximum, apply(Op::minimum, part, widest), -widest));
  };
  const Array half = floor(exponent / 2);
  return x * power(half) * power(exponent - half);
}

// A plain product may leave the range on its way to a result that is inside it. So each pivot is
// scaled by the power of two that keeps the running product near 1, which rounds nothing.
Array scaled_product(const Array& pivots) {
  const Array logarithms = apply(Op::log2, abs(pivots));
  const Array bits =
      choose(isfinite(logarithms), logarithms, filled(pivots, pivots.part_type(), 0));
  const Array running = cumsum(bits, 0);
  const Array exponents = round(running) - round(running - bits);
  const Array scaled = times_power_of_two(pivots, -exponents);
  const Array total = sum(exponents, 0);
  // One work-item takes the product in order, and should do nothing else.
  compute(scaled);
  compute(total);
  const Array fraction = product_in_order(scaled, 0);
  const Array product = times_power_of_two(fraction, total);
  // Where it overflows, Octave's power of two is Inf, which makes a zero part NaN.
  return is_complex(pivots) ? choose(isinf(product), fraction * INFINITY, product) : product;
}

Array product_of(const Array& pivots) {
  const Array plain = product_in_order(pivots, 0);
  const Array least = product_in_order(apply(Op::minimum, abs(pivots), 1), 0);
  const Array underflows = least < std::ldexp(1, -widest_exponent(pivots));
  return holds_anywhere(underflows | !isfinite(plain)) ? scaled_product(pivots) : plain;
}

Array zero_where(const Array& is_singular, const Array& product) {
  return choose(is_singular, filled(product, type_of(product), 0), product);
}

// Octave takes a triangle's own diagonal, with no pivoting.
Array determinant_by_form(const Array& a) {
  if (is_upper_triangular(a) || is_lower_triangular(a))
    return zero_where(any(diagonal_of(a) == 0, 0), product_of(diagonal_of(a)));
  const auto [factors, order, info] = routine::lu(a);
  return zero_where(info != 0, product_of(diagonal_of(factors)) * sign_of_permutation(order));
}

// The same for one page. It does the work of every case, and the device chooses among them.
Array determinant_with_no_wait(const Array& a) {
  const routine::Lu lu = routine::lu(a);
  const Array is_full =
      anywhere(against_upper_triangular(a)) & anywhere(against_lower_triangular(a));
  const Array pivots = choose(is_full, diagonal_of(lu.factors), diagonal_of(a));
  const Array is_singular = any(pivots == 0, 0);
  compute(is_singular);
  const Array product = scaled_product(pivots);
  return zero_where(is_singular,
                    choose(is_full & (sign_of_permutation(lu.order) < 0), product * -1, product));
}

}  // namespace

Array determinant(const Array& a) {
  require_square("det", a);
  return page_determinant(a);
}

Array page_determinant(const Array& given) {
  require_square_pages("det", given);
  const CheckedScope scope(given);
  const Array a = as_narrowed("det", given);
  if (a.count() == 0) return filled(a, a.part_type(), 1, with_page_size(a.shape(), 1, 1));
  if (const auto column = as_diagonal(given)) return product_of(*column);
  if (const auto order = as_permutation(given)) return sign_of_permutation(*order);
  // Many pages have enough work to share the waits.
  const bool avoids_waits =
      page_count(a.shape()) == 1 && repays_fewer_waits(graph_of(a), node_of(a));
  return avoids_waits ? determinant_with_no_wait(a) : determinant_by_form(a);
}

}  // namespace arrayport
