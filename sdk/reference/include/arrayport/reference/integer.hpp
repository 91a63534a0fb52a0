// Saturating integer arithmetic, and the operations on bits.
#pragma once

#include <limits>
#include <type_traits>

#include "arrayport/reference/forms.hpp"

namespace arrayport::reference {

template <Integer T>
constexpr bool is_negative(T a) {
  return std::is_signed_v<T> && a < T{0};
}

// |a|, which always fits the unsigned type.
template <Integer T>
constexpr std::make_unsigned_t<T> magnitude(T a) {
  using Unsigned = std::make_unsigned_t<T>;
  return static_cast<Unsigned>(is_negative(a) ? 0 - static_cast<Unsigned>(a) : a);
}

template <Integer T>
constexpr T saturated(bool downwards) {
  return downwards ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

template <Integer T>
constexpr T add(T a, T b) {
  T sum{};
  return __builtin_add_overflow(a, b, &sum) ? saturated<T>(is_negative(b)) : sum;
}

template <Integer T>
constexpr T subtract(T a, T b) {
  T difference{};
  return __builtin_sub_overflow(a, b, &difference) ? saturated<T>(!is_negative(b)) : difference;
}

template <Integer T>
constexpr T multiply(T a, T b) {
  T product{};
  const bool overflows = __builtin_mul_overflow(a, b, &product);
  return overflows ? saturated<T>(is_negative(a) != is_negative(b)) : product;
}

template <Integer T>
constexpr T negate(T a) {
  return subtract(T{0}, a);
}

template <Integer T>
constexpr bool is_minus_one(T a) {
  return is_negative(a) && magnitude(a) == 1;
}

// Rounds half away from zero.
template <Integer T>
constexpr T divide(T a, T b) {
  if (b == 0) return a == 0 ? a : saturated<T>(is_negative(a));
  if (is_minus_one(b)) return negate(a);
  const auto quotient = static_cast<T>(a / b);
  const auto left = magnitude(static_cast<T>(a % b));
  if (left < magnitude(b) - left) return quotient;
  return static_cast<T>(is_negative(a) != is_negative(b) ? quotient - 1 : quotient + 1);
}

template <Integer T>
constexpr T power(T a, T b) {
  if (is_negative(b) && magnitude(a) != 1) return 0;
  T result = 1;
  for (auto bits = magnitude(b); bits != 0; bits >>= 1U) {
    if ((bits & 1U) != 0) result = multiply(result, a);
    a = multiply(a, a);
  }
  return result;
}

template <Integer T>
constexpr T rem(T a, T b) {
  return b == 0 || is_minus_one(b) ? T{0} : static_cast<T>(a % b);
}

template <Integer T>
constexpr T mod(T a, T b) {
  if (b == 0) return a;
  const T left = rem(a, b);
  return left != 0 && is_negative(left) != is_negative(b) ? static_cast<T>(left + b) : left;
}

template <Integer T>
constexpr T abs(T a) {
  return is_negative(a) ? negate(a) : a;
}

template <Integer T>
constexpr T sign(T a) {
  return is_negative(a) ? static_cast<T>(-1) : static_cast<T>(a != 0);
}

constexpr bool logical_not(bool a) { return !a; }

template <std::integral T>
constexpr T bit_and(T a, T b) {
  return static_cast<T>(a & b);
}

template <std::integral T>
constexpr T bit_or(T a, T b) {
  return static_cast<T>(a | b);
}

template <std::integral T>
constexpr T bit_xor(T a, T b) {
  return static_cast<T>(a ^ b);
}

template <Integer T>
constexpr unsigned shift_count(T b) {
  return static_cast<std::make_unsigned_t<T>>(b) % (8 * sizeof(T));
}

template <Integer T>
constexpr T shift_left(T a, T b) {
  return static_cast<T>(static_cast<std::make_unsigned_t<T>>(a) << shift_count(b));
}

template <Integer T>
constexpr T shift_right(T a, T b) {
  return static_cast<T>(a >> shift_count(b));
}

}  // namespace arrayport::reference
