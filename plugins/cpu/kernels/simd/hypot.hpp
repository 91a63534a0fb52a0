// A length is the root of the rounded sum of the rounded squares, as the comparisons in
// program/lengths.hpp take it to be, unless the type can hold the true length.
#pragma once

#include "kernels/simd/landmarks.hpp"

namespace arrayport::cpu::AP_SIMD {

// What `a * a` rounds off.
template <class V>
V square_error(V a) {
  if constexpr (has_multiply_add) return multiply_add(a, a, -(a * a));
  const V shifted = a * constant<V>(0x1p12 + 1, 0x1p27 + 1);  // Dekker's halves multiply exactly
  const V high = shifted - (shifted - a);
  const V low = a - high;
  return high * high - a * a + 2 * high * low + low * low;
}

// The plain root is at most one ULP from a true length that the type can hold. So what its square
// lacks tells whether its neighbour is that length.
template <class V>
V moderate_hypot(V a, V b) {
  const V first = a * a;
  const V second = b * b;
  const V root = sqrt(first + second);
  const V lack = (first > second ? first : second) - root * root +
                 (first > second ? second : first) +
                 (square_error(a) + square_error(b) - square_error(root));
  const V neighbour = bits_as<V>(bits_as<Unsigned<V>>(root) + bits_as<Unsigned<V>>((lack < 0) | 1));
  const V gain = (neighbour - root) * (neighbour + root);
  return abs(lack - gain) < 16 * epsilon<V>() * abs(gain) ? neighbour : root;
}

// Scales by a power of two where a square would leave the range.
template <class V>
V hypot(V a, V b) {
  a = abs(a);
  b = abs(b);
  const V larger = a > b ? a : b;
  if (!any((larger > constant<V>(0x1p50, 0x1p450)) | is_nan(a + b) |
           ((larger < constant<V>(0x1p-40, 0x1p-450)) & (larger != 0)))) [[likely]] {
    return moderate_hypot(a, b);
  }
  const V up = constant<V>(0x1p90, 0x1p600);
  const V down = constant<V>(0x1p-90, 0x1p-600);
  const Mask<V> is_huge = larger > constant<V>(0x1p50, 0x1p450);
  const Mask<V> is_tiny = larger < constant<V>(0x1p-40, 0x1p-450);
  const V scale = is_huge ? down : (is_tiny ? up : V{} + 1);
  const V unscale = is_huge ? up : (is_tiny ? down : V{} + 1);
  const V x = a * scale;
  const V y = b * scale;
  const V length = moderate_hypot(x, y) * unscale;
  return ((a == infinity<V>()) | (b == infinity<V>())) ? infinity<V>() : length;
}

}  // namespace arrayport::cpu::AP_SIMD
