// The other complex functions of a + bi. Each formula covers moderate values, and leaves the lanes
// that hold any other to the reference. Those with branch cuts follow Kahan's "Branch cuts for
// complex elementary functions" (1987).
#pragma once

#include <numbers>

#include "kernels/simd/complex.hpp"

namespace arrayport::cpu::AP_SIMD {

template <class V>
struct Covered {
  Parts<V> value;
  Mask<V> lanes;
};

template <unsigned Opcode, auto Formula, class V, class... More>
Parts<V> or_reference(V a, V b, More... more) {
  Covered<V> result = Formula(a, b, more...);
  redo_lanes(result.value, ~result.lanes, [&](int k) {
    return scalar_complex<Lane<V>>(Opcode, {a[k], b[k]}, {more[k]...});
  });
  return result.value;
}

// Sines, tangents and their inverses are the hyperbolic ones, reflected in the diagonal.
template <auto Formula, class V>
Covered<V> reflected(V a, V b) {
  const Covered<V> result = Formula(b, a);
  return {{result.value.imaginary, result.value.real}, result.lanes};
}

// Squares of such parts neither overflow nor underflow.
template <class V>
Mask<V> are_moderate(V a, V b) {
  const auto is_moderate = [](V x) { return (x == 0) | is_moderate_length(abs(x)); };
  return is_moderate(a) & is_moderate(b);
}

template <class V>
Mask<V> has_moderate_exp(V a, V b) {
  return (abs(a) < constant<V>(20, 150)) & are_moderate(a, b);
}

template <class V>
Covered<V> complex_sinh(V a, V b) {
  return {{library::sinh(a) * cos(b), cosh(a) * sin(b)}, has_moderate_exp(a, b)};
}

template <class V>
Covered<V> complex_cosh(V a, V b) {
  return {{cosh(a) * cos(b), library::sinh(a) * sin(b)}, has_moderate_exp(a, b)};
}

template <class V>
Covered<V> complex_cos(V a, V b) {
  return complex_cosh(-b, a);
}

template <class V>
Covered<V> complex_tanh(V a, V b) {
  const V growth = library::sinh(a);
  const V cosine = cos(b);
  const V divisor = growth * growth + cosine * cosine;
  return {{growth * cosh(a) / divisor, sin(b) * cosine / divisor}, has_moderate_exp(a, b)};
}

template <class V>
Covered<V> complex_expm1(V a, V b) {
  const V growth = expm1(a);
  const V half_sine = sin(b * 0.5F);
  // Octave's own formula changes at the unit circle, and rounds as exp(z) - 1 outside it.
  const Mask<V> is_small = a * a + b * b < 1;
  const V cosm1 = -2 * half_sine * half_sine;
  const V length = exp(a);
  return {{is_small ? growth * cosm1 + growth + cosm1 : length * cos(b) - 1, length * sin(b)},
          has_moderate_exp(a, b)};
}

template <class V>
Covered<V> complex_log1p(V a, V b) {
  const Mask<V> is_small = (abs(a) < 0.5F) & (abs(b) < 0.5F);
  Parts<V> result = complex_log(1 + a, b);
  result.real =
      is_small ? library::log1p(only(is_small, 2 * a + a * a + b * b)) * 0.5F : result.real;
  return {result, are_moderate(a, b)};
}

// On the real axis, where a negative real argument leads, it is as exact as the real form.
template <int Base, class V>
Covered<V> in_base(V a, V b) {
  const Parts<V> natural = complex_log(a, b);
  const V of_base = splat(Lane<V>(Base == 2 ? std::numbers::ln2 : std::numbers::ln10));
  V real = natural.real / of_base;
  if (any(b == 0)) {
    real = b != 0      ? real
           : Base == 2 ? log<V, elementary::log2>(abs(a))
                       : log<V, elementary::log10>(abs(a));
  }
  return {{real, natural.imaginary / of_base}, are_moderate(a, b)};
}

template <class V>
Covered<V> complex_arcsine(V a, V b) {
  const Parts<V> p = complex_sqrt(1 - a, -b);
  const Parts<V> q = complex_sqrt(1 + a, b);
  return {{atan2(a, p.real * q.real - p.imaginary * q.imaginary),
           library::asinh(p.real * q.imaginary - p.imaginary * q.real)},
          are_moderate(a, b)};
}

template <class V>
Covered<V> complex_arccosine(V a, V b) {
  const Parts<V> p = complex_sqrt(1 - a, -b);
  const Parts<V> q = complex_sqrt(1 + a, b);
  return {{2 * atan2(p.real, q.real), library::asinh(q.real * p.imaginary - q.imaginary * p.real)},
          are_moderate(a, b)};
}

// On the real axis past 1, Octave takes the other side of the cut.
template <auto Formula, class V>
Covered<V> across_cut(V a, V b) {
  return Formula(a, ((b == 0) & (a > 1)) ? -b : b);
}

template <class V>
Covered<V> complex_acosh(V a, V b) {
  const Covered<V> angle = complex_arccosine(a, b);
  return {{abs(angle.value.imaginary), flip_sign(angle.value.real, b)}, angle.lanes};
}

template <class V>
Covered<V> complex_atanh(V a, V b) {
  const V x = abs(a);
  const V from_pole = (1 - x) * (1 - x) + b * b;
  return {{flip_sign(library::log1p(4 * x / from_pole) * 0.25F, a),
           atan2(2 * b, (1 - x) * (1 + x) - b * b) * 0.5F},
          are_moderate(a, b) & (from_pole > 0)};
}

// (a + bi) ^ (c + di). A whole exponent multiplies, as in the reference.
template <class V>
Covered<V> complex_power(V a, V b, V c, V d) {
  using Whole = Mask<V>;
  const Mask<V> is_large = ~(abs(c) < 0x1p22F);
  const Whole times = __builtin_convertvector(only(~is_large, abs(c)), Whole);
  const Mask<V> is_whole = (d == 0) & (__builtin_convertvector(times, V) == abs(c));
  Covered<V> result{{V{} + 1, V{}}, are_moderate(a, b) & ((a != 0) | (b != 0)) & ~is_large};
  const auto replace = [&](Mask<V> where, const Parts<V>& value) {
    result.value = {where ? value.real : result.value.real,
                    where ? value.imaginary : result.value.imaginary};
  };

  Whole bits = times & is_whole;
  Parts<V> square{a, b};
  replace((bits & 1) != 0, square);
  while (any((bits >>= 1) != 0)) {
    square = plain_product(square.real, square.imaginary, square.real, square.imaginary);
    replace((bits & 1) != 0, plain_product(result.value.real, result.value.imaginary, square.real,
                                           square.imaginary));
  }
  if (const Mask<V> inverts = is_whole & (c < 0); any(inverts))
    replace(inverts, complex_quotient(V{} + 1, V{}, result.value.real, result.value.imaginary));

  if (any(~is_whole)) {
    const Parts<V> logarithm = complex_log(a, b);
    const Parts<V> exponent = plain_product(c, d, logarithm.real, logarithm.imaginary);
    replace(~is_whole, complex_exp(exponent.real, exponent.imaginary));
    // A positive base takes the real power, which is exact wherever that can be.
    if (const Mask<V> is_real = ~is_whole & (a > 0) & (b == 0) & (d == 0); any(is_real))
      replace(is_real, {power(is_real ? a : V{} + 1, c), V{}});
  }
  result.lanes &= (abs(result.value.real) + abs(result.value.imaginary) < infinity<V>());
  return result;
}

template <class T>
StepFunction find_complex_function(unsigned opcode) {
  using V = Vector<T>;
  switch (opcode) {
#define AP_UNARY(name, ...) \
  case AP_OP_##name: return each_vector<or_reference<AP_OP_##name, __VA_ARGS__, V>, 1, T, T>;
    AP_UNARY(sinh, complex_sinh<V>)
    AP_UNARY(cosh, complex_cosh<V>)
    AP_UNARY(tanh, complex_tanh<V>)
    AP_UNARY(sin, reflected<complex_sinh<V>, V>)
    AP_UNARY(cos, complex_cos<V>)
    AP_UNARY(tan, reflected<complex_tanh<V>, V>)
    AP_UNARY(asin, across_cut<complex_arcsine<V>, V>)
    AP_UNARY(acos, across_cut<complex_arccosine<V>, V>)
    AP_UNARY(atan, reflected<complex_atanh<V>, V>)
    AP_UNARY(asinh, reflected<complex_arcsine<V>, V>)
    AP_UNARY(acosh, complex_acosh<V>)
    AP_UNARY(atanh, complex_atanh<V>)
    AP_UNARY(expm1, complex_expm1<V>)
    AP_UNARY(log1p, complex_log1p<V>)
    AP_UNARY(log2, in_base<2, V>)
    AP_UNARY(log10, in_base<10, V>)
#undef AP_UNARY
    case AP_OP_power:
      return each_vector<or_reference<AP_OP_power, complex_power<V>, V, V, V>, 1, T, T, T, T>;
    default: return find_complex<T>(opcode);
  }
}

}  // namespace arrayport::cpu::AP_SIMD
