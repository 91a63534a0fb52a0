// The library's functions, mended where their few ULP of error would change a discrete answer. Each
// stays in its range, reaches the ends of that range, and is exact where Octave's is.
#pragma once

#include <limits>
#include <numbers>

#include "kernels/simd/elementary.hpp"

namespace arrayport::cpu::AP_SIMD {

template <class V>
V epsilon() {
  return splat(std::numeric_limits<Lane<V>>::epsilon());
}

template <class V>
V times_pi(double factor) {
  return splat(static_cast<Lane<V>>(factor * std::numbers::pi));
}

// NaN stays.
template <class V>
V clamped(V a, V low, V high) {
  a = a < low ? low : a;
  return a > high ? high : a;
}

// The value at `a` of an odd function that rises to `limit`, and rounds to it from `far` on.
template <class V>
V saturated(V value, V a, V far, V limit) {
  return ((abs(a) >= far) | (abs(value) > limit)) ? flip_sign(limit, a) : value;
}

template <class V>
V asin(V a) {
  return saturated(library::asin(a), a, V{} + 1, times_pi<V>(0.5));
}

template <class V>
V acos(V a) {
  const V value = a == 0 ? times_pi<V>(0.5) : library::acos(a);
  return a == -1 ? times_pi<V>(1) : clamped(value, V{}, times_pi<V>(1));
}

template <class V>
V atan(V a) {
  const V value = abs(a) == 1 ? times_pi<V>(0.25) * a : library::atan(a);
  return saturated(value, a, 8 / epsilon<V>(), times_pi<V>(0.5));
}

template <class V>
V atan2(V a, V b) {
  const V value = clamped(library::atan2(a, b), times_pi<V>(-1), times_pi<V>(1));
  const V diagonal = flip_sign(b < 0 ? times_pi<V>(0.75) : times_pi<V>(0.25), a);
  return ((abs(a) == abs(b)) & (a != 0)) ? diagonal : value;
}

template <class V>
V cosh(V a) {
  return a * a < epsilon<V>() ? V{} + 1 : clamped(library::cosh(a), V{} + 1, infinity<V>());
}

template <class V>
V expm1(V a) {
  return a < constant<V>(-17.4, -37.5) ? V{} - 1
                                       : clamped(library::expm1(a), V{} - 1, infinity<V>());
}

template <class V>
V erf(V a) {
  return saturated(library::erf(a), a, constant<V>(3.92, 5.93), V{} + 1);
}

// Underflows, which real data is full of, are kept from the library's slow path.
template <class V>
V erfc(V a) {
  const Mask<V> is_far_from_whole = (abs(a) > 32 * epsilon<V>()) & (abs(a) < constant<V>(3.3, 5.5));
  if (!any(~is_far_from_whole)) return library::erfc(a);
  const Mask<V> stays = ~(a > constant<V>(10.1, 27.3));
  const V value = only(stays, library::erfc(only(stays, a)));
  const V low = a < constant<V>(-3.84, -5.87) ? V{} + 2 : only(a <= 0, V{} + 1);
  return clamped(value, low, a < 0 ? V{} + 2 : V{} + 1);
}

// An exact root has no more than a third of the type's digits.
template <class V>
V cbrt(V a) {
  const V root = library::cbrt(a);
  const V shifted = root * constant<V>(0x1p16 + 1, 0x1p35 + 1);
  const V rounded = shifted - (shifted - root);
  const Mask<V> is_close = abs(rounded - root) < 8 * epsilon<V>() * abs(root);
  return (is_close & (rounded * rounded * rounded == a)) ? rounded : root;
}

}  // namespace arrayport::cpu::AP_SIMD
