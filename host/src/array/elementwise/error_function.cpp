// The error functions of a complex argument, composed from real and complex arithmetic.
#include <array>
#include <cmath>
#include <numbers>

#include "array/elementwise/rules.hpp"
#include "arrayport/elementwise.hpp"

namespace arrayport::rules {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

constexpr int terms = 40;

// erfcx(z) for real(z) >= 0, by Weideman's rational series (SIAM J. Numer. Anal. 31, 1994).
Array scaled_complement(const Array& z) {
  const double scale = std::sqrt(terms / std::numbers::sqrt2);
  // The coefficients are a cosine transform of (scale^2 + t^2) exp(-t^2), with t = scale tan(a /
  // 2).
  const auto coefficient = [scale](int order) {
    double sum = 0;
    for (int k = 1 - 2 * terms; k < 2 * terms; ++k) {
      const double angle = k * pi / (2 * terms);
      const double t = scale * std::tan(angle / 2);
      sum += (scale * scale + t * t) * std::exp(-t * t) * std::cos(order * angle);
    }
    return sum / (4 * terms);
  };
  const Array reciprocal = 1 / (scale + z);
  const Array ratio = 2 * scale * reciprocal - 1;
  Array series = filled(z, type_of(z), coefficient(terms));
  for (int order = terms - 1; order > 0; --order) {
    series = apply(Op::add, series * ratio, coefficient(order));
  }
  return (2 * series * reciprocal + inv_sqrtpi) * reciprocal;
}

// erf(z) for abs(z) < 1, where 1 - erfc(z) would cancel.
Array near_zero(const Array& z, const Array& minus_square) {
  constexpr int last = 18;
  Array series = filled(z, type_of(z), 0);
  for (int n = last; n >= 0; --n) {
    series = apply(Op::add, series * minus_square, 1 / (std::tgamma(n + 1) * (2 * n + 1)));
  }
  return 2 * inv_sqrtpi * z * series;
}

Array in_double(Op operation, const Array& z) {
  const Array x = real(z);
  const Array y = imag(z);
  const Array is_left = x < 0;
  const Array scaled = scaled_complement(select(is_left, -z, z));
  const Array minus_square = arrayport::complex((y - x) * (y + x), -2 * x * y);
  if (operation == Op::erfcx) return select(is_left, 2 * exp(-minus_square) - scaled, scaled);
  const Array tail = exp(minus_square) * scaled;
  if (operation == Op::erfc) return select(is_left, 2 - tail, tail);
  return select(abs(z) < 1, near_zero(z, minus_square), select(is_left, tail - 1, 1 - tail));
}

}  // namespace

Array complex_error_function(Op operation, const Array& z) {
  const Array wide = convert(z, ElementType::complex_f64);
  const Array on_the_real_axis = apply(operation, real(wide));
  return convert(select(imag(wide) == 0, on_the_real_axis, in_double(operation, wide)), type_of(z));
}

}  // namespace arrayport::rules
