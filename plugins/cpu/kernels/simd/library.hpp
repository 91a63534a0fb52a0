// Vector functions from libraries, as `library::exp(vector)` and so on. Each lane's result depends
// on that lane alone, which SLEEF promises only of its forms whose names have "inz".
#pragma once

#include <cmath>

#include "kernels/simd/vector.hpp"

// X(name, parameters, SLEEF's error bound in tenths of an ULP)
#define AP_SLEEF_FUNCTIONS(X) \
  X(acos, v, u35)             \
  X(asin, v, u35)             \
  X(atan, v, u35)             \
  X(atan2, vv, u35)           \
  X(cos, v, u35)              \
  X(exp, v, u10)              \
  X(log, v, u35)              \
  X(sin, v, u35)              \
  X(tan, v, u35)

// SLEEF takes two to four times as long over these as glibc's libmvec, so libmvec is used where the
// system has it.
#define AP_LIBMVEC_FUNCTIONS(X) \
  X(acosh, v, u10)              \
  X(asinh, v, u10)              \
  X(atanh, v, u10)              \
  X(cbrt, v, u35)               \
  X(cosh, v, u10)               \
  X(erf, v, u10)                \
  X(erfc, v, u15)               \
  X(expm1, v, u10)              \
  X(log1p, v, u10)              \
  X(sinh, v, u10)

// The parts of a function's name in SLEEF, and in the x86-64 vector function ABI.
#if HWY_TARGET <= HWY_AVX3
#define AP_INSTRUCTION_SET(X, ...) X("finz", "avx512f", "e", "8", "16", __VA_ARGS__)
#elif HWY_TARGET == HWY_AVX2
#define AP_INSTRUCTION_SET(X, ...) X("finz", "avx2", "d", "4", "8", __VA_ARGS__)
#elif HWY_TARGET == HWY_SSE4
#define AP_INSTRUCTION_SET(X, ...) X("cinz", "sse4", "b", "2", "4", __VA_ARGS__)
#elif HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128
#define AP_INSTRUCTION_SET(X, ...) X("finz", "advsimd", "n", "2", "4", __VA_ARGS__)
#endif

#define AP_PARAMETERS_v(T) Vector<T>
#define AP_PARAMETERS_vv(T) Vector<T>, Vector<T>
#define AP_DECLARE_AS(name, parameters, T, symbol) \
  [[gnu::const]] Vector<T> name(AP_PARAMETERS_##parameters(T)) noexcept __asm__(symbol);

#define AP_SLEEF_NAMES(form, set, letter, doubles, singles, name, parameters, bound)          \
  AP_DECLARE_AS(name, parameters, double, "Sleef_" form "_" #name "d" doubles "_" #bound set) \
  AP_DECLARE_AS(name, parameters, float, "Sleef_" form "_" #name "f" singles "_" #bound set)
#define AP_FROM_SLEEF(...) AP_INSTRUCTION_SET(AP_SLEEF_NAMES, __VA_ARGS__)

#define AP_LIBMVEC_NAMES(form, set, letter, doubles, singles, name, parameters, bound)     \
  AP_DECLARE_AS(name, parameters, double, "_ZGV" letter "N" doubles #parameters "_" #name) \
  AP_DECLARE_AS(name, parameters, float, "_ZGV" letter "N" singles #parameters "_" #name "f")
#define AP_FROM_LIBMVEC(...) AP_INSTRUCTION_SET(AP_LIBMVEC_NAMES, __VA_ARGS__)

// SLEEF gives up, with an infinity, on some arguments near the top of the range.
#define AP_TO_THE_TOP_OF_THE_RANGE(name, parameters, bound)                     \
  template <class V>                                                            \
  V name(V a) {                                                                 \
    V result = sleef::name(a);                                                  \
    for_set_lanes(is_inf(result), [&](int k) { result[k] = std::name(a[k]); }); \
    return result;                                                              \
  }

#define AP_LANE_BY_LANE(name, parameters, bound)                                 \
  template <class V, class... More>                                              \
  V name(V a, More... more) {                                                    \
    for (int k = 0; k < width<Lane<V>>; ++k) a[k] = std::name(a[k], more[k]...); \
    return a;                                                                    \
  }

namespace arrayport::cpu::AP_SIMD::library {

#if !defined(AP_INSTRUCTION_SET)
AP_SLEEF_FUNCTIONS(AP_LANE_BY_LANE)
AP_LIBMVEC_FUNCTIONS(AP_LANE_BY_LANE)
#elif defined(AP_HAS_LIBMVEC)
AP_SLEEF_FUNCTIONS(AP_FROM_SLEEF)
AP_LIBMVEC_FUNCTIONS(AP_FROM_LIBMVEC)
#else
AP_SLEEF_FUNCTIONS(AP_FROM_SLEEF)
namespace sleef {
AP_LIBMVEC_FUNCTIONS(AP_FROM_SLEEF)
}
AP_LIBMVEC_FUNCTIONS(AP_TO_THE_TOP_OF_THE_RANGE)
#endif

}  // namespace arrayport::cpu::AP_SIMD::library
