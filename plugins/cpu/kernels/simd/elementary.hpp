// The commonest functions, as series that are inlined into their loops, where the library's would
// load every constant again for each vector. They are within 2 ULP with fused multiply-add, and 4
// without. Each lane's result depends on that lane alone.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "kernels/simd/library.hpp"
#include "kernels/simd/vector.hpp"

namespace arrayport::cpu::AP_SIMD {

// The first constant for single precision, and the second for double.
template <class V>
V constant(double single, double full) {
  return splat(static_cast<Lane<V>>(is_single<V> ? single : full));
}

// Highest power first. The even and the odd terms are summed side by side.
template <class V, std::size_t Count>
V polynomial(V x, const std::array<Lane<V>, Count>& coefficients) {
  static_assert(Count % 2 == 0);
  const V square = x * x;
  V odd = splat(coefficients[0]);
  V even = splat(coefficients[1]);
#pragma GCC unroll 16
  for (std::size_t k = 2; k < Count; k += 2) {
    odd = multiply_add(odd, square, splat(coefficients[k]));
    even = multiply_add(even, square, splat(coefficients[k + 1]));
  }
  return multiply_add(odd, x, even);
}

namespace elementary {

// Of (exp(r) - 1 - r) / r^2 in r, without its `Skipped` lowest terms.
template <class T, std::size_t Count, std::size_t Skipped = 0>
inline constexpr auto exp_series = [] {
  std::array<T, Count> terms{};
  double factorial = 1;
  for (std::size_t k = 0; k < Skipped + Count; ++k) {
    factorial *= static_cast<double>(k + 2);
    if (k >= Skipped) terms[Skipped + Count - 1 - k] = static_cast<T>(1 / factorial);
  }
  return terms;
}();

// Of 2 (atanh(s) - s) / s^3 in s^2, likewise.
template <class T, std::size_t Count, std::size_t Skipped = 0>
inline constexpr auto atanh_series = [] {
  std::array<T, Count> terms{};
  for (std::size_t k = 0; k < Count; ++k) {
    terms[Count - 1 - k] = static_cast<T>(2 / static_cast<double>(2 * (Skipped + k) + 3));
  }
  return terms;
}();

// How many terms give a type's full precision.
template <class V>
inline constexpr std::size_t exp_terms = is_single<V> ? 6 : 12;
template <class V>
inline constexpr std::size_t atanh_terms = is_single<V> ? 4 : 10;

template <class V>
inline constexpr int fraction_bits = std::numeric_limits<Lane<V>>::digits - 1;

// Adding this rounds a small number to a whole one, which its low bits then hold.
template <class V>
V rounder() {
  return constant<V>(0x1.8p23, 0x1.8p52);
}

// log(2) as a short part, whose whole multiples are exact, and the rest.
template <class V>
V ln2_head() {
  return constant<V>(0x1.62e4p-1, 0x1.62e42fee00000p-1);
}
template <class V>
V ln2_tail() {
  return constant<V>(0x1.7f7d1cf79abcap-20, 0x1.a39ef35793c76p-33);
}

// exp(a) is scale * (1 + excess), where the scale is a power of two, which must be normal.
template <class V>
struct Exponential {
  V scale;
  V excess;
};

// The power of two that is nearest to exp(a), and its exponent.
template <class V>
struct PowerOfTwo {
  V twos;
  V scale;
};

template <class V>
PowerOfTwo<V> nearest_power_of_two(V a) {
  const V rounded = multiply_add(a, splat(std::numbers::log2e_v<Lane<V>>), rounder<V>());
  return {rounded - rounder<V>(), bits_as<V>((bits_as<Unsigned<V>>(rounded)
                                              << fraction_bits<V>)+bits_as<Unsigned<V>>(V{} + 1))};
}

template <class V, std::size_t Terms = exp_terms<V>>
Exponential<V> exponential(V a) {
  const auto [twos, scale] = nearest_power_of_two(a);
  const V r = multiply_add(twos, -ln2_tail<V>(), multiply_add(twos, -ln2_head<V>(), a));
  return {scale, multiply_add(r * r, polynomial(r, exp_series<Lane<V>, Terms>), r)};
}

// A positive, normal number is 2^twos (1 + f), where 1 + f is within a factor of sqrt(2) of 1.
template <class V>
struct Split {
  V twos;
  V f;
};

template <class V>
Split<V> split(V a) {
  const Unsigned<V> one = bits_as<Unsigned<V>>(V{} + 1);
  const Unsigned<V> lowest = bits_as<Unsigned<V>>(splat(std::numbers::sqrt2_v<Lane<V>> / 2));
  const Unsigned<V> biased = (bits_as<Unsigned<V>>(a) + (one - lowest)) >> fraction_bits<V>;
  return {bits_as<V>(biased | bits_as<Unsigned<V>>(rounder<V>())) -
              (rounder<V>() + constant<V>(127, 1023)),
          bits_as<V>(bits_as<Unsigned<V>>(a) + one - (biased << fraction_bits<V>)) - 1};
}

// log(1 + f), which is 2 atanh(f / (2 + f)), plus a small term.
template <class V, std::size_t Terms = atanh_terms<V>>
V log_of_significand(V f, V term) {
  const V s = f / (f + 2);
  const V square = s * s;
  // 2 s is f - s f, which leaves the error of s in a small term.
  const V rest = multiply_add(square, polynomial(square, atanh_series<Lane<V>, Terms>), -f);
  return multiply_add(s, rest, term) + f;
}

// For a positive, normal number.
template <class V, std::size_t Terms = atanh_terms<V>>
V logarithm(V a) {
  const auto [twos, f] = split(a);
  return multiply_add(twos, ln2_head<V>(), log_of_significand<V, Terms>(f, twos * ln2_tail<V>()));
}

// The library's result where `is_unusual`.
template <class V, class Library>
V amended(V result, Mask<V> is_unusual, const Library& library) {
  if (!any(is_unusual)) [[likely]] {
    return result;
  }
  return is_unusual ? library() : result;
}

template <class V>
Mask<V> is_positive_and_normal(V a) {
  return (a >= std::numeric_limits<Lane<V>>::min()) & (a < infinity<V>());
}

template <class V>
V exp(V a) {
  if constexpr (!has_multiply_add) return library::exp(a);
  const auto [scale, excess] = exponential(a);
  return amended(multiply_add(scale, excess, scale), ~(abs(a) < constant<V>(87, 708)),
                 [a] { return library::exp(a); });
}

template <class V>
V log(V a) {
  if constexpr (!has_multiply_add) return library::log(a);
  return amended(logarithm(a), ~is_positive_and_normal(a), [a] { return library::log(a); });
}

// The significand's share is small, and so is its error. That makes a power of the base give a
// whole number.
template <class V>
V log2(V a) {
  const auto [twos, f] = split(a);
  V result = multiply_add(log_of_significand(f, V{}), splat(std::numbers::log2e_v<Lane<V>>), twos);
  for_set_lanes(~is_positive_and_normal(a), [&](int k) { result[k] = std::log2(a[k]); });
  return result;
}

template <class V>
V log10(V a) {
  const auto [twos, f] = split(a);
  const V head = constant<V>(0x1.344p-2, 0x1.34413509f6p-2);  // of log10(2)
  const V tail = constant<V>(0x1.3509f79fef312p-18, 0x1.9fef311f12b36p-42);
  const V rest =
      multiply_add(log_of_significand(f, V{}), splat(std::numbers::log10e_v<Lane<V>>), twos * tail);
  V result = multiply_add(twos, head, rest);
  for_set_lanes(~is_positive_and_normal(a), [&](int k) { result[k] = std::log10(a[k]); });
  return result;
}

template <class V>
V tanh(V a) {
  const V saturated = constant<V>(10, 20);
  const auto [scale, excess] = exponential(-2 * (abs(a) > saturated ? saturated : abs(a)));
  const V less_one = multiply_add(scale, excess, scale - 1);
  return flip_sign(abs(less_one / (less_one + 2)), a);
}

}  // namespace elementary
}  // namespace arrayport::cpu::AP_SIMD
