// The real functions that are approximated. Those here keep the special
// values that real data is full of, such as underflows and zeros, away from the library's slow
// path.
#pragma once

#include <array>
#include <limits>

#include "kernels/kernel_set.hpp"
#include "kernels/simd/elementary.hpp"
#include "kernels/simd/loops.hpp"

namespace arrayport::cpu::AP_SIMD {

template <class V>
V exp(V a) {
  const Mask<V> vanishes = a < constant<V>(-104, -746);
  const V result = elementary::exp(vanishes ? V{} : a);
  return vanishes ? V{} : result;
}

template <class V>
V erfc(V a) {
  const Mask<V> stays = ~(a > constant<V>(10.1, 27.3));
  return only(stays, library::erfc(only(stays, a)));
}

template <class V>
V log(V a) {
  const Mask<V> is_zero = a == 0;
  const V result = elementary::log(is_zero ? V{} + 1 : a);
  return is_zero ? -infinity<V>() : result;
}

template <class V>
V power(V a, V b) {
  const Mask<V> vanishes = (bits_as<Mask<V>>(a) == 0) & (b > 0);
  const V result = elementary::power(vanishes ? V{} + 1 : a, b);
  return vanishes ? V{} : result;
}

// Scales by a power of two where a square would leave the range. It rounds each square, as the
// comparisons in program/lengths.hpp take it to.
template <class V>
V hypot(V a, V b) {
  a = abs(a);
  b = abs(b);
  const V larger = a > b ? a : b;
  if (!any((larger > constant<V>(0x1p50, 0x1p450)) | is_nan(a + b) |
           ((larger < constant<V>(0x1p-40, 0x1p-450)) & (larger != 0)))) [[likely]] {
    return sqrt(a * a + b * b);
  }
  const V up = constant<V>(0x1p90, 0x1p600);
  const V down = constant<V>(0x1p-90, 0x1p-600);
  const Mask<V> is_huge = larger > constant<V>(0x1p50, 0x1p450);
  const Mask<V> is_tiny = larger < constant<V>(0x1p-40, 0x1p-450);
  const V scale = is_huge ? down : (is_tiny ? up : V{} + 1);
  const V unscale = is_huge ? up : (is_tiny ? down : V{} + 1);
  const V x = a * scale;
  const V y = b * scale;
  const V length = sqrt(x * x + y * y) * unscale;
  return ((a == infinity<V>()) | (b == infinity<V>())) ? infinity<V>() : length;
}

// Chebyshev fits of erfinv(x) / x as a polynomial in w - middle, where w = -log(1 - x^2) runs from
// 0 to twice the middle.
template <class T>
struct InverseErfFit;

template <>
struct InverseErfFit<float> {
  static constexpr float middle = 4;
  static constexpr std::array coefficients{-3.96023699e-11F, 3.60842367e-10F, 1.23937305e-09F,
                                           -3.37643848e-08F, 1.82383276e-07F, 4.85945481e-07F,
                                           -1.55345049e-05F, 0.0001188862F,   -0.000203945418F,
                                           -0.00722107547F,  0.228354679F,    1.85877912F};
};

template <>
struct InverseErfFit<double> {
  static constexpr double middle = 3;
  static constexpr std::array coefficients{
      4.3365108728076584e-21,  -1.0208579184069643e-20, -3.916147418354864e-19,
      2.0411289874716924e-18,  1.2874404438465058e-17,  -1.62547328079684e-16,
      2.7405937576493665e-16,  6.339002394406591e-15,   -5.292972044721015e-14,
      6.190781479406349e-15,   2.6989652309090837e-12,  -1.7328538731928835e-11,
      -3.1425551279949383e-11, 1.1107974232037305e-09,  -5.4671789842189004e-09,
      -2.368872626492295e-08,  4.4998542545718333e-07,  -1.7480020967030342e-06,
      -1.2716422638720585e-05, 0.00019506132441372799,  -0.0008361817769093166,
      -0.005738135221005968,   0.24163040416615827,     1.6235420064648298};
};

// erfinv(x), given x and its distance from the nearer of -1 and 1, and log(1 - x^2). The far tails,
// where about one uniform value in a thousand lies, are left to the reference.
template <class V>
V inverse_erf(V x, V gap, V logarithm) {
  using Fit = InverseErfFit<Lane<V>>;
  V result = polynomial(-Fit::middle - logarithm, Fit::coefficients) * abs(x);
  for_set_lanes(~(logarithm > -2 * Fit::middle),
                [&](int k) { result[k] = static_cast<Lane<V>>(scalar_erfcinv(gap[k])); });
  return flip_sign(result, x);
}

template <class V>
V inverse_erf(V x, V gap) {
  return inverse_erf(x, gap, elementary::log(gap * (2 - gap)));
}

template <class V>
V erfinv(V a) {
  return inverse_erf(a, 1 - abs(a));
}

template <class V>
V erfcinv(V a) {
  return inverse_erf(1 - a, a > 1 ? 2 - a : a);
}

template <class T>
Kernel find_library_function(unsigned opcode) {
  using V = Vector<T>;
  switch (opcode) {
#define AP_KERNEL_v(name) each_vector<static_cast<V (*)(V)>(library::name), 1, T>
#define AP_KERNEL_vv(name) each_vector<static_cast<V (*)(V, V)>(library::name), 1, T, T>
#define AP_CASE(name, symbol, parameters) \
  case AP_OP_##name: return AP_KERNEL_##parameters(name);
    AP_LIBRARY_FUNCTIONS(AP_CASE)
#undef AP_CASE
    default: return nullptr;
  }
}

template <class T>
Kernel find_function(unsigned opcode) {
  using V = Vector<T>;
  switch (opcode) {
    case AP_OP_exp: return each_vector<exp<V>, 1, T>;
    case AP_OP_erfc: return each_vector<erfc<V>, 1, T>;
    case AP_OP_log: return each_vector<log<V>, 1, T>;
    case AP_OP_tanh: return each_vector<elementary::tanh<V>, 1, T>;
    case AP_OP_power: return each_vector<power<V>, 1, T, T>;
    case AP_OP_hypot: return each_vector<hypot<V>, 1, T, T>;
    case AP_OP_erfinv: return each_vector<erfinv<V>, 1, T>;
    case AP_OP_erfcinv: return each_vector<erfcinv<V>, 1, T>;
    default: return find_library_function<T>(opcode);
  }
}

}  // namespace arrayport::cpu::AP_SIMD
