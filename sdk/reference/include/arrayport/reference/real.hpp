// The real forms, and those whose complex form is the same expression.
#pragma once

#include <cmath>
#include <complex>
#include <limits>

#include "arrayport/reference/forms.hpp"

namespace arrayport::reference {

// Octave's complex product and quotient are the C++ library's too.
#define AP_OPERATOR(name, Form, Result, symbol) \
  template <Form T>                             \
  constexpr Result name(T a, T b) {             \
    return a symbol b;                          \
  }
AP_OPERATOR(add, Floating, T, +)
AP_OPERATOR(subtract, Floating, T, -)
AP_OPERATOR(multiply, Floating, T, *)
AP_OPERATOR(divide, Floating, T, /)
AP_OPERATOR(equal, class, bool, ==)
AP_OPERATOR(not_equal, class, bool, !=)
AP_OPERATOR(less, class, bool, <)
AP_OPERATOR(less_equal, class, bool, <=)
#undef AP_OPERATOR

#define AP_STANDARD(name, Form, standard_name) \
  template <Form... T>                         \
  auto name(T... args) {                       \
    return std::standard_name(args...);        \
  }
AP_STANDARD(power, Real, pow)
AP_STANDARD(real, Floating, real)
AP_STANDARD(imag, Floating, imag)
AP_STANDARD(abs, Floating, abs)
AP_STANDARD(arg, Floating, arg)
AP_STANDARD(sqrt, Floating, sqrt)
AP_STANDARD(exp, Floating, exp)
AP_STANDARD(log, Floating, log)
AP_STANDARD(log10, Real, log10)
AP_STANDARD(sin, Floating, sin)
AP_STANDARD(cos, Floating, cos)
AP_STANDARD(tan, Floating, tan)
AP_STANDARD(atan, Floating, atan)
AP_STANDARD(sinh, Floating, sinh)
AP_STANDARD(cosh, Floating, cosh)
AP_STANDARD(tanh, Floating, tanh)
AP_STANDARD(asinh, Floating, asinh)
AP_STANDARD(acosh, Floating, acosh)
AP_STANDARD(atanh, Floating, atanh)
AP_STANDARD(atan2, Real, atan2)
AP_STANDARD(hypot, Real, hypot)
AP_STANDARD(isnan, Real, isnan)
AP_STANDARD(isinf, Real, isinf)
AP_STANDARD(isfinite, Real, isfinite)
AP_STANDARD(signbit, Real, signbit)
AP_STANDARD(floor, Real, floor)
AP_STANDARD(ceil, Real, ceil)
AP_STANDARD(round, Real, round)
AP_STANDARD(fix, Real, trunc)
AP_STANDARD(cbrt, Real, cbrt)
AP_STANDARD(expm1, Real, expm1)
AP_STANDARD(log2, Real, log2)
AP_STANDARD(log1p, Real, log1p)
AP_STANDARD(asin, Real, asin)
AP_STANDARD(acos, Real, acos)
AP_STANDARD(erf, Real, erf)
AP_STANDARD(erfc, Real, erfc)
#undef AP_STANDARD

template <Floating T>
constexpr T negate(T a) {
  return -a;
}

template <Real T>
constexpr T conj(T a) {
  return a;
}

template <Real T>
constexpr std::complex<T> complex(T a, T b) {
  return {a, b};
}

template <Real T>
T sign(T a) {
  return std::isnan(a) ? a : static_cast<T>((a > 0) - (a < 0));
}

template <class T>
T minimum(T a, T b) {
  return std::isnan(b) || a <= b ? a : b;
}

template <class T>
T maximum(T a, T b) {
  return std::isnan(b) || a >= b ? a : b;
}

// The nearest whole number, with halves going up, as Octave finds it inside mod and rem.
template <Real T>
T nearest_whole(T a) {
  return std::floor(a + T{0.5});
}

// What is left of a after `times` b. A divisor with a fraction may not be exact, so a quotient that
// is within rounding of a whole number leaves nothing: mod(0.3, 0.1) is 0.
template <Real T>
T left_over(T a, T b, T times) {
  const T whole = nearest_whole(a / b);
  const bool divides =
      std::floor(b) != b && std::abs((a / b - whole) / whole) < std::numeric_limits<T>::epsilon();
  return divides ? 0 : a - b * times;
}

template <Real T>
T mod(T a, T b) {
  if (b == 0) return a;
  const T left = left_over(a, b, std::floor(a / b));
  return a == b ? left : std::copysign(left, b);
}

template <Real T>
T rem(T a, T b) {
  if (b == 0) return std::numeric_limits<T>::quiet_NaN();
  const T left = left_over(a, b, std::trunc(a / b));
  return a == b ? left : std::copysign(left, a);
}

}  // namespace arrayport::reference
