// The common complex functions, of a + bi and c + di.
#pragma once

#include <complex>

#include "kernels/simd/functions.hpp"

namespace arrayport::cpu::AP_SIMD {

template <class V>
Parts<V> plain_product(V a, V b, V c, V d) {
  return {a * c - b * d, a * d + b * c};
}

// A factor as C's rule for infinite products sees it: an infinite one keeps only its direction,
// and NaN parts become zeros.
template <class V>
Parts<V> direction(V a, V b) {
  const Mask<V> is_infinite = is_inf(a) | is_inf(b);
  const auto part = [&](V x) {
    return is_infinite ? only(is_inf(x), flip_sign(V{} + 1, x)) : only(~is_nan(x), x);
  };
  return {part(a), part(b)};
}

// An infinite product that the plain formula turns into NaN + NaNi is recovered, as in C. That is
// done in vectors too, since an iteration that diverges is soon full of infinities.
template <class V>
Parts<V> complex_product(V a, V b, V c, V d) {
  const Parts<V> plain = plain_product(a, b, c, d);
  Mask<V> lost = is_nan(plain.real) & is_nan(plain.imaginary);
  if (!any(lost)) return plain;
  const Mask<V> infinite = is_inf(a) | is_inf(b) | is_inf(c) | is_inf(d);
  if (any(lost & ~infinite)) {
    lost &= infinite | is_inf(a * c) | is_inf(b * d) | is_inf(a * d) | is_inf(b * c);
  }
  const Parts<V> x = direction(a, b);
  const Parts<V> y = direction(c, d);
  const Parts<V> found = plain_product(x.real, x.imaginary, y.real, y.imaginary);
  return {lost ? found.real * infinity<V>() : plain.real,
          lost ? found.imaginary * infinity<V>() : plain.imaginary};
}

template <class V, class Scalar>
void redo_lanes(Parts<V>& result, Mask<V> mask, const Scalar& scalar) {
  for_set_lanes(mask, [&](int k) {
    const std::complex<Lane<V>> value = scalar(k);
    result.real[k] = value.real();
    result.imaginary[k] = value.imag();
  });
}

// a * b + c, rounded as the C library's complex division rounds it: once on Arm, and twice on
// x86-64.
template <class V>
V quotient_term(V a, V b, V c) {
#ifdef __aarch64__
  if constexpr (has_multiply_add) return multiply_add(a, b, c);
  for (int k = 0; k < width<Lane<V>>; ++k) c[k] = std::fma(a[k], b[k], c[k]);
  return c;
#else
  return a * b + c;
#endif
}

// Smith's method, as the C library has it for parts that are far from the ends of the range.
template <class V>
Parts<V> complex_quotient(V a, V b, V c, V d) {
  using Complex = std::complex<Lane<V>>;
  const auto is_moderate = [](V x) {
    return (abs(x) < 0x1p250) & ((abs(x) > 0x1p-250) | (x == 0));
  };
  const Mask<V> swaps = abs(c) < abs(d);
  const V large = swaps ? d : c;
  const V small = swaps ? c : d;
  const V ratio = small / large;
  const V divisor = quotient_term(small, ratio, large);
  const V first = swaps ? b : a;
  const V second = swaps ? a : b;
  Parts<V> result{quotient_term(second, ratio, first) / divisor,
                  quotient_term(swaps ? b : -a, ratio, swaps ? -a : b) / divisor};
  const Mask<V> covered =
      is_moderate(a) & is_moderate(b) & is_moderate(c) & is_moderate(d) & (large != 0);
  redo_lanes(result, ~covered, [&](int k) { return Complex(a[k], b[k]) / Complex(c[k], d[k]); });
  return result;
}

// Singles are divided in double precision, where nothing can overflow.
template <>
inline Parts<Vector<float>> complex_quotient(Vector<float> a, Vector<float> b, Vector<float> c,
                                             Vector<float> d) {
  using Complex = std::complex<float>;
  using Wide [[gnu::vector_size(2 * vector_bytes)]] = double;
  const Wide wa = __builtin_convertvector(a, Wide);
  const Wide wb = __builtin_convertvector(b, Wide);
  const Wide wc = __builtin_convertvector(c, Wide);
  const Wide wd = __builtin_convertvector(d, Wide);
  const Wide divisor = wc * wc + wd * wd;
  Parts<Vector<float>> result{
      __builtin_convertvector((wa * wc + wb * wd) / divisor, Vector<float>),
      __builtin_convertvector((wb * wc - wa * wd) / divisor, Vector<float>)};
  redo_lanes(result, is_nan(result.real) & is_nan(result.imaginary),
             [&](int k) { return Complex(a[k], b[k]) / Complex(c[k], d[k]); });
  return result;
}

template <class V>
Parts<V> complex_exp(V a, V b) {
  const V length = exp(a);
  Parts<V> result{length * cos(b), length * sin(b)};
  const Mask<V> covered = (length < infinity<V>()) & (abs(b) < infinity<V>());
  redo_lanes(result, ~covered, [&](int k) { return std::exp(std::complex<Lane<V>>(a[k], b[k])); });
  return result;
}

// Whether squares, and sums of a few, stay far from the ends of the range.
template <class V>
Mask<V> is_moderate_length(V length) {
  return (length > constant<V>(0x1p-50, 0x1p-450)) & (length < constant<V>(0x1p50, 0x1p450));
}

template <class V>
Parts<V> complex_sqrt(V a, V b) {
  const V length = sqrt(multiply_add(a, a, b * b));
  const V larger = sqrt((abs(a) + length) * 0.5F);
  const V smaller = abs(b) / (larger + larger);
  Parts<V> result{a < 0 ? smaller : larger, flip_sign(a < 0 ? larger : smaller, b)};
  redo_lanes(result, ~is_moderate_length(length),
             [&](int k) { return std::sqrt(std::complex<Lane<V>>(a[k], b[k])); });
  return result;
}

// Near the unit circle, the logarithm is taken of how far the squared length is from 1.
template <class V>
Parts<V> complex_log(V a, V b) {
  const V square = multiply_add(a, a, b * b);
  const Mask<V> is_near = (square > 0.5F) & (square < 2);
  Parts<V> result{log(square), atan2(b, a)};
  if (any(is_near)) {
    const V larger = abs(a) > abs(b) ? abs(a) : abs(b);
    const V smaller = abs(a) > abs(b) ? b : a;
    const V excess = multiply_add(larger - 1, larger + 1, smaller * smaller);
    result.real = is_near ? library::log1p(only(is_near, excess)) : result.real;
  }
  result.real *= 0.5F;
  redo_lanes(result, ~is_moderate_length(sqrt(square)),
             [&](int k) { return std::log(std::complex<Lane<V>>(a[k], b[k])); });
  return result;
}

template <class V>
Parts<V> complex_sign(V a, V b) {
  const V length = hypot(a, b);
  return {only(length != 0, a / length), only(length != 0, b / length)};
}

template <class T>
StepFunction find_complex(unsigned opcode) {
  using V = Vector<T>;
  switch (opcode) {
    case AP_OP_multiply: return each_vector<complex_product<V>, 1, T, T, T, T>;
    case AP_OP_divide: return each_vector<complex_quotient<V>, 1, T, T, T, T>;
    case AP_OP_sign: return each_vector<complex_sign<V>, 1, T, T>;
    case AP_OP_exp: return each_vector<complex_exp<V>, 1, T, T>;
    case AP_OP_sqrt: return each_vector<complex_sqrt<V>, 1, T, T>;
    case AP_OP_log: return each_vector<complex_log<V>, 1, T, T>;
    default: return nullptr;
  }
}

}  // namespace arrayport::cpu::AP_SIMD
