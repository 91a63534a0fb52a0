// Sine and cosine, which never pass 1 and reach it at each peak.
#pragma once

#include <array>
#include <numbers>

#include "kernels/simd/landmarks.hpp"

namespace arrayport::cpu::AP_SIMD {

// Chebyshev fits in r^2, for r up to pi / 4: of (sin(r) - r) / r^3, and (cos(r) - 1 + r^2 / 2) /
// r^4.
template <class T>
struct CircularFit;

template <>
struct CircularFit<float> {
  static constexpr std::array sine{2.724378141e-06F, -1.984003887e-04F, 8.333331785e-03F,
                                   -1.666666666e-01F};
  static constexpr std::array cosine{-2.729583083e-07F, 2.480056043e-05F, -1.388888760e-03F,
                                     4.166666666e-02F};
};

template <>
struct CircularFit<double> {
  static constexpr std::array sine{1.5915309183057724e-10, -2.505109230843131e-08,
                                   2.7557315910939e-06,    -0.00019841269836385435,
                                   0.0083333333333307,     -0.16666666666666666};
  static constexpr std::array cosine{-1.1380868171449771e-11, 2.0876121534608454e-09,
                                     -2.7557317151858866e-07, 2.480158729853226e-05,
                                     -0.0013888888888887241,  0.041666666666666664};
};

// The library's value may miss a peak by a few ULP. There it is worked out from the other function,
// which is then near 0.
template <bool IsCosine, class V>
V library_circular(V a) {
  const V value = IsCosine ? library::cos(a) : library::sin(a);
  return elementary::amended(value, abs(value) > 1 - 8 * epsilon<V>(), [&] {
    const V small = IsCosine ? library::sin(a) : library::cos(a);
    return flip_sign(1 - small * small / 2, value);
  });
}

// The angle is a whole number of quarter turns, and a rest. A cosine is a sine a quarter turn
// later.
template <bool IsCosine, class V>
V circular(V a) {
  if constexpr (!has_multiply_add) return library_circular<IsCosine>(a);
  using Fit = CircularFit<Lane<V>>;
  const V angle = abs(a);
  const V rounder = elementary::rounder<V>();
  const V rounded = multiply_add(angle, splat(2 * std::numbers::inv_pi_v<Lane<V>>), rounder);
  const V quarters = rounder - rounded;  // negated, so that each part of pi / 2 is taken away
  V r = multiply_add(quarters, constant<V>(0x1.921fb6p+0, 0x1.921fb54442d18p+0), angle);
  r = multiply_add(quarters, constant<V>(-0x1.777a5cp-25, 0x1.1a62633145c07p-54), r);
  r = multiply_add(quarters, constant<V>(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110), r);

  const V square = r * r;
  const V sine = multiply_add(r * square, polynomial(square, Fit::sine), r);
  const V cosine = multiply_add(
      square, multiply_add(square, polynomial(square, Fit::cosine), V{} - 0.5F), V{} + 1);
  const Unsigned<V> quadrant = bits_as<Unsigned<V>>(rounded) + (IsCosine ? 1 : 0);
  const V value = flip_sign((quadrant & 1) != 0 ? cosine : sine,
                            bits_as<V>(quadrant << (8 * sizeof(Lane<V>) - 2)));
  return elementary::amended(IsCosine ? value : flip_sign(value, a),
                             angle > constant<V>(0x1p15, 0x1p30),
                             [a] { return library_circular<IsCosine>(a); });
}

template <class V>
V sin(V a) {
  return circular<false>(a);
}

template <class V>
V cos(V a) {
  return circular<true>(a);
}

}  // namespace arrayport::cpu::AP_SIMD
