// A library's vector functions, as `library::exp(vector)` and so on. Each lane's result depends on
// that lane alone.
//
// The library is glibc's libmvec where it has them all, on x86-64 since glibc 2.35. Elsewhere it is
// SLEEF, which takes up to four times as long over some.
#pragma once

#include <cmath>

#include "kernels/simd/vector.hpp"

// X(name, parameters, the error bound of SLEEF's form in tenths of an ULP)
#define AP_LIBRARY_FUNCTIONS(X) \
  X(acos, v, 35)                \
  X(acosh, v, 10)               \
  X(asin, v, 35)                \
  X(asinh, v, 10)               \
  X(atan, v, 35)                \
  X(atan2, vv, 35)              \
  X(atanh, v, 10)               \
  X(cbrt, v, 35)                \
  X(cos, v, 35)                 \
  X(cosh, v, 10)                \
  X(erf, v, 10)                 \
  X(erfc, v, 15)                \
  X(exp, v, 10)                 \
  X(expm1, v, 10)               \
  X(log, v, 35)                 \
  X(log1p, v, 10)               \
  X(sin, v, 35)                 \
  X(sinh, v, 10)                \
  X(tan, v, 35)

// The parts of a symbol's name. Only SLEEF's "cinz" and "finz" forms keep lanes independent.
// X(lanes of double, lanes of float, libmvec's letter, SLEEF's form, SLEEF's suffix, ...)
#if HWY_TARGET == HWY_AVX3
#define AP_WITH_NAMES(X, ...) X("8", "16", "e", "finz", "avx512f", __VA_ARGS__)
#elif HWY_TARGET == HWY_AVX2
#define AP_WITH_NAMES(X, ...) X("4", "8", "d", "finz", "avx2", __VA_ARGS__)
#elif HWY_TARGET == HWY_SSE4
#define AP_WITH_NAMES(X, ...) X("2", "4", "b", "cinz", "sse4", __VA_ARGS__)
#elif HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128
#define AP_WITH_NAMES(X, ...) X("2", "4", "n", "finz", "advsimd", __VA_ARGS__)
#endif

#define AP_PARAMETERS_v(T) Vector<T>
#define AP_PARAMETERS_vv(T) Vector<T>, Vector<T>
#define AP_DECLARE_AS(symbol, T, name, parameters) \
  [[gnu::const]] Vector<T> name(AP_PARAMETERS_##parameters(T)) noexcept __asm__(symbol);

#define AP_FROM_LIBMVEC(doubles, floats, letter, form, suffix, name, parameters, bound)    \
  AP_DECLARE_AS("_ZGV" letter "N" doubles #parameters "_" #name, double, name, parameters) \
  AP_DECLARE_AS("_ZGV" letter "N" floats #parameters "_" #name "f", float, name, parameters)

// SLEEF gives up, with an infinity, on some arguments near the top of the range.
#define AP_FROM_SLEEF(doubles, floats, letter, form, suffix, name, parameters, bound)             \
  namespace sleef {                                                                               \
  AP_DECLARE_AS("Sleef_" form "_" #name "d" doubles "_u" #bound suffix, double, name, parameters) \
  AP_DECLARE_AS("Sleef_" form "_" #name "f" floats "_u" #bound suffix, float, name, parameters)   \
  }                                                                                               \
  template <class V, class... More>                                                               \
  V name(V a, More... more) {                                                                     \
    V result = sleef::name(a, more...);                                                           \
    for_set_lanes(is_inf(result), [&](int k) { result[k] = std::name(a[k], more[k]...); });       \
    return result;                                                                                \
  }

#if !defined(AP_WITH_NAMES)
#define AP_DECLARE(name, parameters, bound)                                      \
  template <class V, class... More>                                              \
  V name(V a, More... more) {                                                    \
    for (int k = 0; k < width<Lane<V>>; ++k) a[k] = std::name(a[k], more[k]...); \
    return a;                                                                    \
  }
#elif defined(AP_HAS_LIBMVEC)
#define AP_DECLARE(...) AP_WITH_NAMES(AP_FROM_LIBMVEC, __VA_ARGS__)
#else
#define AP_DECLARE(...) AP_WITH_NAMES(AP_FROM_SLEEF, __VA_ARGS__)
#endif

namespace arrayport::cpu::AP_SIMD::library {

AP_LIBRARY_FUNCTIONS(AP_DECLARE)
#undef AP_DECLARE

}  // namespace arrayport::cpu::AP_SIMD::library
