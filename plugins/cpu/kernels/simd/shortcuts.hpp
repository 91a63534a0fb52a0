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

template <class T>
StepFunction find_floating_pair(const Pair& pair) {
  if (pair.place == Pair::Place::both) {
    return with_arithmetic(pair.first, [&]<class First>(First) -> StepFunction {
      if (pair.second != AP_OP_multiply) return nullptr;
      return each_vector<square_of<First::value, Vector<T>>, cheap, T, T>;
    });
  }
  return find_pair<T>(pair);
}

template <class T>
StepFunction find_shortcut(const Form& form) {
  if (is_complex(form.result)) {
    const bool is_square = form.opcode == AP_OP_multiply && form.pattern == Pattern::twice_the_same;
    return is_square ? each_vector<complex_square<Vector<T>>, 1, T, T> : nullptr;
  }
  const bool scales = form.opcode == AP_OP_divide && form.pattern == Pattern::uniform_second;
  return scales ? divide_by_uniform<T> : nullptr;
}

}  // namespace arrayport::cpu::AP_SIMD
