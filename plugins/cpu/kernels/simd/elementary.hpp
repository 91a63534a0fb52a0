// The commonest functions, as series that are inlined into their loops, where the library's would
// load every constant again for each vector. They need fused multiply-add to stay within 2 ULP.
// Each lane's result depends on that lane alone.
#pragma once

#include <array>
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

// Of (exp(r) - 1 - r) / r^2 in r.
template <class T, std::size_t Count>
inline constexpr auto exp_series = [] {
  std::array<T, Count> terms{};
  double factorial = 1;
  for (std::size_t k = 0; k < Count; ++k) {
    terms[Count - 1 - k] = static_cast<T>(1 / (factorial *= static_cast<double>(k + 2)));
  }
  return terms;
}();

// Of 2 (atanh(s) - s) / s^3 in s^2.
template <class T, std::size_t Count>
inline constexpr auto atanh_series = [] {
  std::array<T, Count> terms{};
  for (std::size_t k = 0; k < Count; ++k) {
    terms[Count - 1 - k] = static_cast<T>(2 / static_cast<double>(2 * k + 3));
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

template <class V, std::size_t Terms = exp_terms<V>>
Exponential<V> exponential(V a) {
  const V rounded = multiply_add(a, splat(std::numbers::log2e_v<Lane<V>>), rounder<V>());
  const V twos = rounded - rounder<V>();
  const V r = multiply_add(twos, -ln2_tail<V>(), multiply_add(twos, -ln2_head<V>(), a));
  using Bits = Vector<std::make_unsigned_t<Lane<Mask<V>>>>;
  return {bits_as<V>((bits_as<Bits>(rounded) << fraction_bits<V>)+bits_as<Bits>(V{} + 1)),
          multiply_add(r * r, polynomial(r, exp_series<Lane<V>, Terms>), r)};
}

// For a positive, normal number. With its significand as 1 + f, that has the logarithm
// 2 atanh(f / (2 + f)).
template <class V, std::size_t Terms = atanh_terms<V>>
V logarithm(V a) {
  using Bits = Vector<std::make_unsigned_t<Lane<Mask<V>>>>;
  const Bits one = bits_as<Bits>(V{} + 1);
  const Bits lowest = bits_as<Bits>(splat(std::numbers::sqrt2_v<Lane<V>> / 2));
  const Bits biased = (bits_as<Bits>(a) + (one - lowest)) >> fraction_bits<V>;
  const V f = bits_as<V>(bits_as<Bits>(a) + one - (biased << fraction_bits<V>)) - 1;
  const V twos =
      bits_as<V>(biased | bits_as<Bits>(rounder<V>())) - (rounder<V>() + constant<V>(127, 1023));
  const V s = f / (f + 2);
  const V square = s * s;
  // 2 s is f - s f, which leaves the error of s in a small term.
  const V rest = multiply_add(square, polynomial(square, atanh_series<Lane<V>, Terms>), -f);
  return multiply_add(twos, ln2_head<V>(), multiply_add(s, rest, twos * ln2_tail<V>()) + f);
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

template <class V>
V tanh(V a) {
  if constexpr (!has_multiply_add) return library::tanh(a);
  const V saturated = constant<V>(10, 20);
  const auto [scale, excess] = exponential(-2 * (abs(a) > saturated ? saturated : abs(a)));
  const V less_one = multiply_add(scale, excess, scale - 1);
  return flip_sign(abs(less_one / (less_one + 2)), a);
}

inline Vector<double> power(Vector<double> a, Vector<double> b) { return library::power(a, b); }

// In double precision, with series that are long enough to make exact powers exact.
inline Vector<float> power(Vector<float> a, Vector<float> b) {
  if constexpr (!has_multiply_add) return library::power(a, b);
  using Wide = Vector<double>;
  const auto half = [](Wide x, Wide y) {
    const Wide product = y * logarithm<Wide, 6>(x);
    const Wide limit = Wide{} + 200;
    const auto [scale, excess] =
        exponential<Wide, 6>(abs(product) < limit ? product : flip_sign(limit, product));
    return multiply_add(scale, excess, scale);
  };
  const Vector<float> result =
      narrow(half(widen<0>(a), widen<0>(b)), half(widen<1>(a), widen<1>(b)));
  const auto is_usual = (a > 0) & (a < infinity<Vector<float>>()) & (abs(b) < 0x1p100F);
  return amended(result, ~is_usual, [a, b] { return library::power(a, b); });
}

}  // namespace elementary
}  // namespace arrayport::cpu::AP_SIMD
