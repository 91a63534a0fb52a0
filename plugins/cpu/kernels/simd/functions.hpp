// The real functions that are approximated. Those here keep the special
// values that real data is full of, such as underflows and zeros, away from the library's slow
// path.
#pragma once

#include <array>
#include <limits>

#include "kernels/kernel_set.hpp"
#include "kernels/simd/circular.hpp"
#include "kernels/simd/elementary.hpp"
#include "kernels/simd/hypot.hpp"
#include "kernels/simd/landmarks.hpp"
#include "kernels/simd/loops.hpp"
#include "kernels/simd/power.hpp"

namespace arrayport::cpu::AP_SIMD {

template <class V>
V exp(V a) {
  const Mask<V> vanishes = a < constant<V>(-104, -746);
  const V result = elementary::exp(vanishes ? V{} : a);
  return vanishes ? V{} : result;
}

template <class V, V (*Logarithm)(V) = elementary::log>
V log(V a) {
  const Mask<V> is_zero = a == 0;
  const V result = Logarithm(is_zero ? V{} + 1 : a);
  return is_zero ? -infinity<V>() : result;
}

template <class V>
V power(V a, V b) {
  const Mask<V> vanishes = (bits_as<Mask<V>>(a) == 0) & (b > 0);
  const V result = elementary::power(vanishes ? V{} + 1 : a, b);
  return vanishes ? V{} : result;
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
StepFunction find_function(unsigned opcode) {
  using V = Vector<T>;
  switch (opcode) {
#define AP_UNARY(name, ...) \
  case AP_OP_##name: return each_vector<static_cast<V (*)(V)>(__VA_ARGS__), 1, T>;
    AP_UNARY(acos, acos<V>)
    AP_UNARY(acosh, library::acosh)
    AP_UNARY(asin, asin<V>)
    AP_UNARY(asinh, library::asinh)
    AP_UNARY(atan, atan<V>)
    AP_UNARY(atanh, library::atanh)
    AP_UNARY(cbrt, cbrt<V>)
    AP_UNARY(cos, cos<V>)
    AP_UNARY(cosh, cosh<V>)
    AP_UNARY(erf, erf<V>)
    AP_UNARY(erfc, erfc<V>)
    AP_UNARY(erfcinv, erfcinv<V>)
    AP_UNARY(erfinv, erfinv<V>)
    AP_UNARY(exp, exp<V>)
    AP_UNARY(expm1, expm1<V>)
    AP_UNARY(log, log<V>)
    AP_UNARY(log10, log<V, elementary::log10>)
    AP_UNARY(log1p, library::log1p)
    AP_UNARY(log2, log<V, elementary::log2>)
    AP_UNARY(sin, sin<V>)
    AP_UNARY(sinh, library::sinh)
    AP_UNARY(tan, library::tan)
    AP_UNARY(tanh, elementary::tanh<V>)
#undef AP_UNARY
    case AP_OP_atan2: return each_vector<atan2<V>, 1, T, T>;
    case AP_OP_hypot: return each_vector<hypot<V>, 1, T, T>;
    case AP_OP_power: return each_vector<power<V>, 1, T, T>;
    default: return nullptr;
  }
}

}  // namespace arrayport::cpu::AP_SIMD
