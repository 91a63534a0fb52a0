// Quicker ways to the same bits, for steps whose inputs have a known pattern.
#pragma once

#include "kernels/simd/complex.hpp"
#include "kernels/simd/exact.hpp"

namespace arrayport::cpu::AP_SIMD {

// Far enough from the ends of the range for the product or the quotient of any two to be so too.
template <class V>
Mask<V> is_middling(V size) {
  return (size > constant<V>(0x1p-45, 0x1p-450)) & (size < constant<V>(0x1p45, 0x1p450));
}

// The product with the reciprocal, corrected twice by the exact remainder. The first correction
// leaves it within an ULP, from where the second rounds correctly, by Markstein's theorem.
template <class T>
[[gnu::flatten]] void divide_by_uniform(const Step& step, const Tile& tile) {
  using V = Vector<T>;
  const V divisor = splat(*lanes_of<T>(tile, step.in[1]));
  if (!has_multiply_add || tile.planes[step.in[1]].stride != 0 || !any(is_middling(abs(divisor)))) {
    return each_vector<arithmetic<AP_OP_divide, V>, cheap, T, T>(step, tile);
  }
  const V reciprocal = 1 / divisor;
  Reader<T> in(tile, step.in[0]);
  T* const out = lanes_of<T>(tile, step.out[0]);
  for (std::int64_t lane = 0, lanes = tile.lanes; lane < lanes; lane += width<T>) {
    const V a = in.next();
    V quotient = a * reciprocal;
    quotient = multiply_add(multiply_add(-quotient, divisor, a), reciprocal, quotient);
    quotient = multiply_add(multiply_add(-quotient, divisor, a), reciprocal, quotient);
    store(out + lane, any(~is_middling(abs(a))) ? a / divisor : quotient);
  }
}

template <unsigned Opcode, class V>
V square_of(V a, V b) {
  const V first = arithmetic<Opcode>(a, b);
  return first * first;
}

// Both parts are NaN only if one of a and b is, and C's rule then keeps the other's infinite
// square.
template <class V>
Parts<V> complex_square(V a, V b) {
  const V first = a * a;
  const V second = b * b;
  V real = first - second;
  real = ((first == infinity<V>()) & is_nan(b)) ? first : real;
  real = ((second == infinity<V>()) & is_nan(a)) ? -infinity<V>() : real;
  return {real, a * b + a * b};
}

// Compares hypot(a, b) with a bound by their squares, and takes the root only where that is close.
template <class T, bool OrEqual, bool LengthOnTheRight>
[[gnu::flatten]] void compare_length(const Step& step, const Tile& tile) {
  using V = Vector<T>;
  constexpr T margin = 16 * std::numeric_limits<T>::epsilon();
  const auto compare = [](V length, V bound) {
    const V left = LengthOnTheRight ? bound : length;
    const V right = LengthOnTheRight ? length : bound;
    return OrEqual ? left <= right : left < right;
  };
  with_readers<T, T, T>(step, tile, [&](Reader<T> first, Reader<T> second, Reader<T> bounds) {
    auto* const out = lanes_of<Logical>(tile, step.out[0]);
    const V bound = splat(*bounds.at);
    const std::int64_t lanes = tile.lanes;
    if (bounds.stride != 0 || !any(is_middling(bound))) {
      for (std::int64_t lane = 0; lane < lanes; lane += width<T>) {
        store_logicals(out + lane, compare(hypot(first.next(), second.next()), bounds.next()));
      }
      return;
    }
    const V limit = bound * bound;
    for (std::int64_t lane = 0; lane < lanes; lane += width<T>) {
      const V a = first.next();
      const V b = second.next();
      const V square = multiply_add(a, a, b * b);
      const V gap = abs(square - limit);
      // Infinity beside NaN has an infinite length, which is as far from being less as NaN is.
      if (any(LengthOnTheRight ? ~(gap > limit * margin) : gap <= limit * margin)) [[unlikely]] {
        store_logicals(out + lane, compare(hypot(a, b), bound));
      } else {
        store_logicals(out + lane, compare(square, limit));
      }
    }
  });
}

template <class T>
Kernel find_length_comparison(const Pair& pair) {
  const bool or_equal = pair.second == AP_OP_less_equal;
  if (!or_equal && pair.second != AP_OP_less) return nullptr;
  if (pair.place == Pair::Place::left) {
    return or_equal ? compare_length<T, true, false> : compare_length<T, false, false>;
  }
  return or_equal ? compare_length<T, true, true> : compare_length<T, false, true>;
}

template <class T>
Kernel find_floating_pair(const Pair& pair) {
  if (pair.place == Pair::Place::both) {
    return with_arithmetic(pair.first, [&]<class First>(First) -> Kernel {
      if (pair.second != AP_OP_multiply) return nullptr;
      return each_vector<square_of<First::value, Vector<T>>, cheap, T, T>;
    });
  }
  return pair.first == AP_OP_hypot ? find_length_comparison<T>(pair) : find_pair<T>(pair);
}

template <class T>
Kernel find_shortcut(const Form& form) {
  if (is_complex(form.result)) {
    const bool is_square = form.opcode == AP_OP_multiply && form.pattern == Pattern::twice_the_same;
    return is_square ? each_vector<complex_square<Vector<T>>, 1, T, T> : nullptr;
  }
  const bool scales = form.opcode == AP_OP_divide && form.pattern == Pattern::uniform_second;
  return scales ? divide_by_uniform<T> : nullptr;
}

}  // namespace arrayport::cpu::AP_SIMD
