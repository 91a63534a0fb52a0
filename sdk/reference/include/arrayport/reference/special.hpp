// The gamma function and the error functions that the C++ library lacks.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include "arrayport/reference/forms.hpp"

namespace arrayport::reference {

// Octave's poles on the negative axis are all +Inf.
template <Real T>
T gamma(T a) {
  return a < 0 && a == std::floor(a) ? std::numeric_limits<T>::infinity() : std::tgamma(a);
}

template <Real T>
T lgamma(T a) {
  int sign = 0;  // std::lgamma writes it to a global
  return static_cast<T>(::lgamma_r(a, &sign));
}

inline double erfcx(double a) {
  if (a < -27) return std::numeric_limits<double>::infinity();
  if (a < 25) {
    const double square = a * a;
    const double product = std::exp(square) * std::erfc(a);
    return product * (1 + std::fma(a, a, -square));  // puts back what the square rounded off
  }
  double fraction = a;  // Laplace's continued fraction, since erfc underflows
  for (int k = 10; k > 0; --k) fraction = a + 0.5 * k / fraction;
  return std::numbers::inv_sqrtpi / fraction;
}

namespace detail {

inline double erf_slope(double x) { return 2 * std::numbers::inv_sqrtpi * std::exp(-x * x); }

// Solves erf(x) = a for |a| <= 0.5, by Newton's method from the start of the series.
inline double erfinv_near_zero(double a) {
  const double linear = a / (2 * std::numbers::inv_sqrtpi);
  double x = linear * (1 + linear * linear * (1.0 / 3 + linear * linear * 7 / 30));
  if (std::abs(a) < 0x1p-30) return x;
  for (int step = 0; step < 3; ++step) x -= (std::erf(x) - a) / erf_slope(x);
  return x;
}

// Solves erfc(x) = a for a <= 0.5. Newton's method runs on the logarithm, which is nearly
// quadratic.
inline double erfcinv_in_tail(double a) {
  if (a == 0) return std::numeric_limits<double>::infinity();
  const double target = std::log(a);
  double x = std::sqrt(-target - 0.5 * std::log(1 - 2.25 * target));
  for (int step = 0; step < 3; ++step) {
    const double scaled = erfcx(x);
    x += (std::log(scaled) - x * x - target) * scaled / (2 * std::numbers::inv_sqrtpi);
  }
  return x < 5 ? x + (std::erfc(x) - a) / erf_slope(x) : x;
}

}  // namespace detail

inline double erfinv(double a) {
  if (std::abs(a) <= 0.5) return detail::erfinv_near_zero(a);
  return std::copysign(detail::erfcinv_in_tail(1 - std::abs(a)), a);
}

inline double erfcinv(double a) { return a < 0.5 ? detail::erfcinv_in_tail(a) : erfinv(1 - a); }

inline float erfcx(float a) { return static_cast<float>(erfcx(double{a})); }
inline float erfinv(float a) { return static_cast<float>(erfinv(double{a})); }
inline float erfcinv(float a) { return static_cast<float>(erfcinv(double{a})); }

}  // namespace arrayport::reference
