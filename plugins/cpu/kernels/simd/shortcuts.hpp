// Quicker ways to the same bits, for steps whose inputs have a known pattern.
#pragma once

#include <array>
#include <span>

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

template <bool OrEqual, bool LengthOnTheRight>
struct LengthComparison {
  template <class T>
  static bool holds(T length, T bound) {
    const T left = LengthOnTheRight ? bound : length;
    const T right = LengthOnTheRight ? length : bound;
    return OrEqual ? left <= right : left < right;
  }

  // Returns false if some lane is too close to tell.
  template <class T>
  static bool by_squares(Reader<T> a, Reader<T> b, T bound, std::span<Logical> out) {
    constexpr T infinite = std::numeric_limits<T>::infinity();
    const T limit = bound * bound;
    const T margin = limit * (16 * std::numeric_limits<T>::epsilon());
    std::array<T, block_lanes> gaps;
    gaps.fill(infinite);
    for (std::size_t lane = 0; lane < out.size(); lane += block_lanes) {
#pragma omp simd
      for (int k = 0; k < block_lanes; ++k) {
        const T first = a.at[k] * a.at[k];
        const T second = b.at[k] * b.at[k];
        const T gap = std::abs(first + second - limit);
        gaps[k] = gap < gaps[k] ? gap : gaps[k];
        // Infinity beside NaN has an infinite length, which is as far from being less as NaN is.
        T square = first + second;
        if constexpr (LengthOnTheRight) {
          square = std::abs(a.at[k]) == infinite ? infinite : square;
          square = std::abs(b.at[k]) == infinite ? infinite : square;
        }
        out[lane + k] = holds(square, limit);
      }
      a.advance(block_lanes);
      b.advance(block_lanes);
    }
    Mask<Vector<T>> is_close{};
    for (int k = 0; k < block_lanes; k += width<T>) is_close |= load(&gaps[k]) <= margin;
    return !any(is_close);
  }

  template <class T>
  static void by_roots(Reader<T> a, Reader<T> b, Reader<T> bounds, std::span<Logical> out) {
    for (std::size_t lane = 0; lane < out.size(); lane += block_lanes) {
      std::array<T, block_lanes> lengths;
      for (int k = 0; k < block_lanes; k += width<T>) store(&lengths[k], hypot(a.next(), b.next()));
#pragma omp simd
      for (int k = 0; k < block_lanes; ++k) out[lane + k] = holds(lengths[k], bounds.at[k]);
      bounds.advance(block_lanes);
    }
  }
};

// Compares hypot(a, b) with one bound by their squares, which spares the roots.
template <class T, bool OrEqual, bool LengthOnTheRight>
[[gnu::flatten]] void compare_length(const Step& step, const Tile& tile) {
  using Comparison = LengthComparison<OrEqual, LengthOnTheRight>;
  with_readers<T, T, T>(step, tile, [&](Reader<T> a, Reader<T> b, Reader<T> bounds) {
    const std::span out(lanes_of<Logical>(tile, step.out[0]), round_up(tile.lanes, block_lanes));
    const bool has_one_bound = bounds.stride == 0 && any(is_middling(splat(*bounds.at)));
    if (!has_one_bound || !Comparison::by_squares(a, b, *bounds.at, out)) {
      Comparison::by_roots(a, b, bounds, out);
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
