// Powers that are exact wherever the type can hold the result, as 2^11 and 8^(1/3) are in Octave.
// They are worked out in more precision than the type has, and rounded once.
#pragma once

#include <cmath>

#include "kernels/simd/elementary.hpp"

namespace arrayport::cpu::AP_SIMD::elementary {

using Wide = Vector<double>;

// Double-word arithmetic: a number is the unrounded sum of two. It needs fused multiply-add.
struct DoubleWord {
  Wide head;
  Wide tail{};
};

// The first head has the larger exponent, or is 0.
inline DoubleWord operator+(DoubleWord a, DoubleWord b) {
  const Wide head = a.head + b.head;
  return {head, (a.head - head + b.head) + (a.tail + b.tail)};
}

inline DoubleWord operator*(DoubleWord a, DoubleWord b) {
  const Wide head = a.head * b.head;
  const Wide rounded_off = multiply_add(a.head, b.head, -head);
  return {head, multiply_add(a.head, b.tail, multiply_add(a.tail, b.head, rounded_off))};
}

// As `logarithm`, with the first two terms of the series in two words.
inline DoubleWord long_logarithm(Wide a) {
  const auto [twos, f] = split(a);
  const Wide below = f + 2;
  const Wide inverse = 1 / below;
  const Wide ratio = f * inverse;
  const DoubleWord s{ratio,
                     multiply_add(-ratio, 2 - below + f, multiply_add(-ratio, below, f)) * inverse};
  const DoubleWord square = s * s;
  const DoubleWord two_thirds{splat(2.0 / 3), splat(0x1.5555555555555p-55)};
  const Wide rest = square.head * polynomial(square.head, atanh_series<double, 12, 1>);
  const DoubleWord sum =
      DoubleWord{twos * ln2_head<Wide>(), twos * ln2_tail<Wide>()} +
      (DoubleWord{2 * s.head, 2 * s.tail} + square * s * (two_thirds + DoubleWord{rest}));
  return DoubleWord{sum.head} + DoubleWord{sum.tail};
}

// The result must be normal.
inline Wide exp_of(DoubleWord x) {
  const auto [twos, scale] = nearest_power_of_two(x.head);
  const DoubleWord r = DoubleWord{multiply_add(twos, -ln2_head<Wide>(), x.head)} +
                       DoubleWord{multiply_add(twos, -ln2_tail<Wide>(), x.tail)};
  const DoubleWord square = r * r;
  const Wide cubic =
      multiply_add(polynomial(r.head, exp_series<double, 12, 1>), r.head, r.tail / 2);
  const DoubleWord sum =
      DoubleWord{Wide{} + 1} + r +
      DoubleWord{square.head / 2, multiply_add(square.head, cubic, square.tail / 2)};
  return (sum.head + sum.tail) * scale;
}

inline Wide power(Wide a, Wide b) {
  Wide result{};
  auto is_usual = Mask<Wide>{};
  if constexpr (has_multiply_add) {
    const DoubleWord exponent = long_logarithm(abs(a)) * DoubleWord{b};
    result = exp_of(exponent);
    is_usual = is_positive_and_normal(a) & (abs(exponent.head) < 708);
  }
  for_set_lanes(~is_usual, [&](int k) { result[k] = std::pow(a[k], b[k]); });
  return result;
}

// In double precision, with series that are long enough to make exact powers exact.
inline Vector<float> power(Vector<float> a, Vector<float> b) {
  const auto half = [](Wide x, Wide y) {
    const Wide product = y * logarithm<Wide, 6>(x);
    const Wide limit = Wide{} + 200;
    const auto [scale, excess] =
        exponential<Wide, 6>(abs(product) < limit ? product : flip_sign(limit, product));
    return multiply_add(scale, excess, scale);
  };
  Vector<float> result = narrow(half(widen<0>(a), widen<0>(b)), half(widen<1>(a), widen<1>(b)));
  const auto is_usual = (a > 0) & (a < infinity<Vector<float>>()) & (abs(b) < 0x1p100F);
  for_set_lanes(~is_usual, [&](int k) { result[k] = std::pow(a[k], b[k]); });
  return result;
}

}  // namespace arrayport::cpu::AP_SIMD::elementary
