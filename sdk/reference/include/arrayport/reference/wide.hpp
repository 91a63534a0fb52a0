// The W forms: a 64-bit integer with an f64. No bit of the integer is lost, as it would be in f64
// arithmetic. Fractions round where Octave rounds them, which is not always last: 1 - 0.5 is 0.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "arrayport/reference/cast.hpp"
#include "arrayport/reference/integer.hpp"

namespace arrayport::reference {

template <Wide T>
bool holds_exactly(double b) {
  const bool in_range = std::is_signed_v<T> ? std::abs(b) < 0x1p63 : b >= 0 && b < 0x1p64;
  return in_range && b == std::round(b);
}

template <Wide T>
T add(T a, double b) {
  if constexpr (std::is_signed_v<T>) {
    if (std::abs(b) < 0x1p63) return add(a, cast<T>(b));
    const T half = cast<T>(b / 2);  // b does not fit, but the sum may
    return add(add(a, half), half);
  } else {
    return b < 0 ? subtract(a, cast<T>(-b)) : add(a, cast<T>(b));
  }
}

template <Wide T>
T add(double a, T b) {
  return add(b, a);
}

template <Wide T>
T subtract(T a, double b) {
  return add(a, -b);
}

template <Wide T>
T subtract(double a, T b) {
  if constexpr (std::is_signed_v<T>) {
    return b == std::numeric_limits<T>::min() ? cast<T>(a + 0x1p63) : add(negate(b), a);
  } else {
    if (!(a > 0x1p64) || b == 0) return subtract(cast<T>(a), b);
    return add(cast<T>(a - 0x1p64), T{0} - b);
  }
}

template <Wide T>
T multiply(T a, double b) {
  if (holds_exactly<T>(b)) return multiply(a, static_cast<T>(b));
  if (!std::isfinite(b) || (std::is_unsigned_v<T> && b < 0)) {
    return cast<T>(static_cast<double>(a) * b);
  }
  // The exact product of a and b's 53-bit significand. Each 32-bit limb is scaled and rounded
  // alone.
  int exponent = 0;
  const auto significand =
      static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(b), &exponent), 53));
  const auto product = static_cast<__uint128_t>(magnitude(a)) * significand;
  const double direction = is_negative(a) != (b < 0) ? -1 : 1;
  T sum = 0;
  for (int shift = 0; shift < 128; shift += 32) {
    const auto limb = static_cast<std::uint32_t>(product >> shift);
    sum = add(sum, cast<T>(std::ldexp(direction * limb, exponent - 53 + shift)));
  }
  return sum;
}

template <Wide T>
T multiply(double a, T b) {
  return multiply(b, a);
}

template <Wide T>
T divide(T a, double b) {
  return holds_exactly<T>(b) ? divide(a, static_cast<T>(b)) : multiply(a, 1 / b);
}

template <Wide T>
T divide(double a, T b) {
  return cast<T>(a / static_cast<double>(b));
}

}  // namespace arrayport::reference
