// The GPU instructions that libdevice uses, under the names that retarget.py gives them. An
// approximate instruction is taken to be as accurate as its format allows.
#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace {

using std::int32_t;
using std::uint32_t;
using std::uint64_t;
__extension__ using Wide = unsigned __int128;

// LLVM returns two results in two registers, as this is returned, even if they are narrower.
struct TwoWords {
  uint64_t low, high;
};

Wide joined(uint64_t low, uint64_t high) { return Wide{high} << 64U | low; }
TwoWords halves(Wide x) { return {static_cast<uint64_t>(x), static_cast<uint64_t>(x >> 64U)}; }

template <class T>
T flushed(T x) {
  return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T{0}, x) : x;
}

// The approximations in double precision read and write only the upper word.
double upper_word(double x) {
  return flushed(std::bit_cast<double>(std::bit_cast<uint64_t>(x) >> 32U << 32U));
}

float fma_toward(int direction, float a, float b, float c) {
  std::fesetround(direction);
  const volatile float late = a;  // so that the compiler leaves the sum between the two calls
  const volatile float result = std::fma(late, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

int32_t saturated(double whole) {
  return std::isnan(whole) ? 0
                           : static_cast<int32_t>(std::clamp<double>(whole, INT32_MIN, INT32_MAX));
}

}  // namespace

// Defines an instruction of single precision, and its twin that flushes subnormals.
#define WITH_FTZ_1(Result, name, twin, value) \
  Result name(float a) { return value; }      \
  Result twin(float a) { return flushed(name(flushed(a))); }
#define WITH_FTZ_2(name, twin, value)            \
  float name(float a, float b) { return value; } \
  float twin(float a, float b) { return flushed(name(flushed(a), flushed(b))); }
#define WITH_FTZ_3(name, twin, value)                         \
  float name(float a, float b, float c) { return value; }     \
  float twin(float a, float b, float c) {                     \
    return flushed(name(flushed(a), flushed(b), flushed(c))); \
  }

extern "C" {

// The answers for --ftz=false --prec-div=true --prec-sqrt=true on sm_90.
int nvvm_reflect(const char* question) {
  const std::string_view name = question;
  return name == "__CUDA_ARCH" ? 900 : name.starts_with("__CUDA_PREC") ? 1 : 0;
}

WITH_FTZ_1(float, nvvm_floor_f, nvvm_floor_ftz_f, std::floor(a))
WITH_FTZ_1(float, nvvm_trunc_f, nvvm_trunc_ftz_f, std::trunc(a))
WITH_FTZ_1(float, nvvm_round_f, nvvm_round_ftz_f, std::rint(a))
WITH_FTZ_1(float, nvvm_fabs_f, nvvm_fabs_ftz_f, std::abs(a))
WITH_FTZ_1(float, nvvm_saturate_f, nvvm_saturate_ftz_f, a > 0 ? std::min(a, 1.0F) : 0)
WITH_FTZ_1(float, nvvm_ex2_approx_f, nvvm_ex2_approx_ftz_f, std::exp2(a))
WITH_FTZ_1(float, nvvm_lg2_approx_f, nvvm_lg2_approx_ftz_f, std::log2(a))
WITH_FTZ_1(float, nvvm_rsqrt_approx_f, nvvm_rsqrt_approx_ftz_f, 1 / std::sqrt(double{a}))
WITH_FTZ_1(float, ptx_rcp_approx_f32_ff, ptx_rcp_approx_ftz_f32_ff, 1 / a)
WITH_FTZ_1(int32_t, nvvm_f2i_rn, nvvm_f2i_rn_ftz, saturated(std::rint(a)))
WITH_FTZ_1(int32_t, nvvm_f2i_rz, nvvm_f2i_rz_ftz, saturated(std::trunc(a)))
WITH_FTZ_2(nvvm_add_rn_f, nvvm_add_rn_ftz_f, a + b)
WITH_FTZ_2(nvvm_add_rz_f, nvvm_add_rz_ftz_f, fma_toward(FE_TOWARDZERO, a, 1, b))
WITH_FTZ_2(ptx_sub_rn_f32_fff, ptx_sub_rn_ftz_f32_fff, a - b)
WITH_FTZ_2(nvvm_mul_rn_f, nvvm_mul_rn_ftz_f, (a * b))
WITH_FTZ_2(nvvm_div_rn_f, nvvm_div_rn_ftz_f, a / b)
WITH_FTZ_2(nvvm_div_approx_f, nvvm_div_approx_ftz_f, (a * (1 / b)))
WITH_FTZ_3(nvvm_fma_rn_f, nvvm_fma_rn_ftz_f, std::fma(a, b, c))
WITH_FTZ_3(nvvm_fma_rm_f, nvvm_fma_rm_ftz_f, fma_toward(FE_DOWNWARD, a, b, c))

double nvvm_floor_d(double a) { return std::floor(a); }
double nvvm_trunc_d(double a) { return std::trunc(a); }
double nvvm_round_d(double a) { return std::rint(a); }
double nvvm_fabs_d(double a) { return std::abs(a); }
double nvvm_add_rn_d(double a, double b) { return a + b; }
double nvvm_mul_rn_d(double a, double b) { return a * b; }
double nvvm_fma_rn_d(double a, double b, double c) { return std::fma(a, b, c); }
double nvvm_rcp_approx_ftz_d(double a) { return upper_word(1 / upper_word(a)); }
double ptx_rsqrt_approx_ftz_f64_dd(double a) { return upper_word(1 / std::sqrt(upper_word(a))); }
double ptx_setp_equ_f64_ddddd(double a, double b, double x, double y) {
  return a < b || a > b ? y : x;
}

int32_t nvvm_d2i_rn(double a) { return saturated(std::rint(a)); }
uint32_t nvvm_d2i_lo(double a) { return std::bit_cast<uint64_t>(a); }
uint32_t nvvm_d2i_hi(double a) { return std::bit_cast<uint64_t>(a) >> 32U; }
double nvvm_lohi_i2d(uint32_t low, uint32_t high) {
  return std::bit_cast<double>(uint64_t{high} << 32U | low);
}

// The long arithmetic that reduces a huge angle.
TwoWords ptx_add_cc_u32_llllll(uint64_t a, uint64_t a_high, uint64_t b, uint64_t b_high) {
  return halves(joined(a, a_high) + joined(b, b_high));
}
TwoWords ptx_sub_cc_u32_llllll(uint64_t a, uint64_t a_high, uint64_t b, uint64_t b_high) {
  return halves(joined(a, a_high) - joined(b, b_high));
}
TwoWords ptx_mul_lo_u32_llll(uint64_t a, uint64_t b) { return halves(Wide{a} * b); }
TwoWords ptx_mad_lo_cc_u32_lllll(uint64_t a, uint64_t b, uint64_t c) {
  return halves(Wide{a} * b + c);
}
TwoWords ptx_mad_lo_cc_u32_rrrrr(uint32_t a, uint32_t b, uint32_t c) {
  const uint64_t sum = uint64_t{a} * b + c;
  return {sum & UINT32_MAX, sum >> 32U};
}
}
