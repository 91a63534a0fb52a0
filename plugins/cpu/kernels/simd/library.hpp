// The C library's vector functions, as `library::exp(vector)` and so on. Each lane's result depends
// on that lane alone. Lanes with special values are handed to the scalar function, which is right
// but slow.
#pragma once

#include <cmath>

#include "kernels/simd/vector.hpp"

// X(our name, C's name, parameters)
#define AP_LIBRARY_FUNCTIONS(X) \
  X(acos, acos, v)              \
  X(acosh, acosh, v)            \
  X(asin, asin, v)              \
  X(asinh, asinh, v)            \
  X(atan, atan, v)              \
  X(atanh, atanh, v)            \
  X(cbrt, cbrt, v)              \
  X(cos, cos, v)                \
  X(cosh, cosh, v)              \
  X(erf, erf, v)                \
  X(erfc, erfc, v)              \
  X(exp, exp, v)                \
  X(expm1, expm1, v)            \
  X(log, log, v)                \
  X(log1p, log1p, v)            \
  X(sin, sin, v)                \
  X(sinh, sinh, v)              \
  X(tan, tan, v)                \
  X(atan2, atan2, vv)           \
  X(power, pow, vv)

// The prefixes of the x86-64 vector function ABI.
#if defined(__AVX512F__)
#define AP_DOUBLE_PREFIX "_ZGVeN8"
#define AP_SINGLE_PREFIX "_ZGVeN16"
#elif defined(__AVX2__)
#define AP_DOUBLE_PREFIX "_ZGVdN4"
#define AP_SINGLE_PREFIX "_ZGVdN8"
#elif defined(__SSE4_2__)
#define AP_DOUBLE_PREFIX "_ZGVbN2"
#define AP_SINGLE_PREFIX "_ZGVbN4"
#endif

namespace arrayport::cpu::AP_SIMD::library {

#ifdef AP_DOUBLE_PREFIX

#define AP_PARAMETERS_v(T) Vector<T>
#define AP_PARAMETERS_vv(T) Vector<T>, Vector<T>
#define AP_DECLARE(name, symbol, parameters)                                               \
  [[gnu::const]] Vector<double> name(AP_PARAMETERS_##parameters(double)) noexcept __asm__( \
      AP_DOUBLE_PREFIX #parameters "_" #symbol);                                           \
  [[gnu::const]] Vector<float> name(AP_PARAMETERS_##parameters(float)) noexcept __asm__(   \
      AP_SINGLE_PREFIX #parameters "_" #symbol "f");

#else

#define AP_DECLARE(name, symbol, parameters)                                       \
  template <class V, class... More>                                                \
  V name(V a, More... more) {                                                      \
    for (int k = 0; k < width<Lane<V>>; ++k) a[k] = std::symbol(a[k], more[k]...); \
    return a;                                                                      \
  }

#endif

AP_LIBRARY_FUNCTIONS(AP_DECLARE)
#undef AP_DECLARE

}  // namespace arrayport::cpu::AP_SIMD::library
