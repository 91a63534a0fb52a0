// Real arithmetic, and the functions that both languages have.

//@ add: real
FUNCTION T add_T(T a, T b) { return a + b; }

//@ subtract: real
FUNCTION T subtract_T(T a, T b) { return a - b; }

//@ multiply: real
FUNCTION T multiply_T(T a, T b) { return a * b; }

//@ divide: real
FUNCTION T divide_T(T a, T b) { return a / b; }

//@ negate: real
FUNCTION T negate_T(T a) { return -a; }

//@ floor ceil sqrt log log1p sinh asinh acosh atanh: real
FUNCTION T NAME_T(T a) { return NAME(a); }

//@ clamped: real
// A library's error may carry a function out of its range, and the next one out of the reals. NaN
// stays.
FUNCTION T clamped_T(T a, T low, T high) { return a < low ? low : a > high ? high : a; }

//@ exp: real
FUNCTION T exp_T(T a) {
  T value = exp(a);
#if LIBRARY_FLUSHES_SUBNORMALS
  value = value == 0.0 ? exp(a / 2) * exp(a / 2) : value;
#endif
  return (value - 1.0) * a < 0.0 ? (T)1 : value;  // on the side of 1 that `a` is of 0
}

//@ saturated: real
// The value at `a` of an odd function that rises to `limit`, and rounds to it from `far` on.
FUNCTION T saturated_T(T value, T a, T far, T limit) {
  return fabs(a) >= far || fabs(value) > limit ? copysign(limit, a) : value;
}

//@ expm1: real
FUNCTION T expm1_T(T a) { return a < by_width_T(-17.4, -37.5) ? (T)-1 : clamped_T(expm1(a), (T)-1, (T)INF); }

//@ cosh: real
FUNCTION T cosh_T(T a) { return clamped_T(cosh(a), (T)1, (T)INF); }

//@ tanh: real
FUNCTION T tanh_T(T a) { return saturated_T(tanh(a), a, by_width_T(9.02, 19.07), (T)1); }

//@ erf: real
FUNCTION T erf_T(T a) { return saturated_T(erf(a), a, by_width_T(3.92, 5.93), (T)1); }

//@ erfc: real
FUNCTION T erfc_T(T a) {
  const T low = a < by_width_T(-3.84, -5.87) ? (T)2 : a <= 0.0 ? (T)1 : (T)0;
  T value = erfc(a);
#if LIBRARY_FLUSHES_SUBNORMALS
  value = value == 0.0 ? erfc_tail_T(a) : value;
#endif
  return clamped_T(value, low, a < 0.0 ? (T)2 : (T)1);
}

//@ asin: real
FUNCTION T asin_T(T a) { return saturated_T(asin(a), a, (T)1, (T)(pi_T / 2)); }

//@ acos: real
FUNCTION T acos_T(T a) {
  return a == -1.0 ? (T)pi_T : a == 0.0 ? (T)(pi_T / 2) : clamped_T(acos(a), (T)0, (T)pi_T);
}

//@ atan: real
FUNCTION T atan_T(T a) {
  const T value = fabs(a) == 1.0 ? a * (pi_T / 4) : atan(a);
  return saturated_T(value, a, (T)(8 / epsilon_T), (T)(pi_T / 2));
}

//@ atan2: real
FUNCTION T atan2_T(T a, T b) {
  const T diagonal = copysign(b < 0.0 ? (T)2.35619449019234492885 : (T)(pi_T / 4), a);
  return fabs(a) == fabs(b) && a != 0.0 ? diagonal : clamped_T(atan2(a, b), (T)-pi_T, (T)pi_T);
}

//@ sin: real
FUNCTION T sin_T(T a) {
  const T most = fabs(a) < 1.0 ? fabs(a) : (T)1;
  return clamped_T(circular_T(0, a), -most, most);
}

//@ cos: real
FUNCTION T cos_T(T a) { return clamped_T(circular_T(1, a), (T)-1, (T)1); }

//@ tan: real
FUNCTION T tan_T(T a) { return circular_T(2, a); }

//@ library_circular: real
FUNCTION T library_circular_T(int which, T a) { return which == 0 ? sin(a) : which == 1 ? cos(a) : tan(a); }

//@ circular: real vector
// In PoCL's, one huge lane spoils the others, so huge ones go separately.
FUNCTION T circular_T(int which, T a) {
  const S is_huge = fabs(a) >= (sizeof(E) == 4 ? 125.0 : 1.0e14);
  const T usual = library_circular_T(which, is_huge ? (T)0 : a);
  if (!any_S(is_huge)) return usual;
  return is_huge ? library_circular_T(which, a) : usual;
}

//@ circular: real scalar
FUNCTION T circular_T(int which, T a) { return library_circular_T(which, a); }

//@ lgamma: real
FUNCTION T lgamma_T(T a) { return fabs(a) == INF ? (T)INF : lgamma(a); }

//@ gamma: real scalar
// Octave's poles on the negative axis are all +Inf.
OUTLINED T gamma_T(T a) {
  if (a == floor(a) && a <= 0) return a == 0 ? copysign((T)INF, a) : (T)INF;
  FACTORIALS
  const T size = gamma_size_T(a);
  return a < 0 && is_odd_T(floor(a)) ? -size : size;
}

//@ gamma_size: f64 scalar
// tgamma may underflow to the wrong zero.
FUNCTION T gamma_size_T(T a) { return fabs(tgamma(a)); }

//@ gamma_size: f32 scalar
// Some libraries take exp(lgamma(a)), which loses two digits. This is within 11 ULP: it fits
// 1 / gamma near 1, and steps from there by gamma(x + 1) = x gamma(x).
FUNCTION T gamma_size_T(T a) {
  if (!(a < 36 && a > -43)) return a < 0 ? (T)0 : a * INF;
  const E terms[] = {-1.09341669e-03, 7.09369824e-03, -9.63540808e-03, -4.21740070e-02, 1.66539544e-01,
                     -4.20042900e-02, -6.55878089e-01, 5.77215696e-01, 1.0};
  const T whole = floor(a + 0.5), fraction = a - whole;
  T value = 1 / polynomial_T(terms, 9, fraction);
  for (T k = 1; k < whole; ++k) value *= fraction + k;
  for (T k = 0; k >= whole; --k) value /= fraction + k;
  return fabs(value);
}

//@ real conj: real
FUNCTION T NAME_T(T a) { return a; }

//@ imag: real
FUNCTION T imag_T(T a) { return (T)0; }

//@ abs: real
FUNCTION T abs_T(T a) { return fabs(a); }

//@ arg: real
FUNCTION T arg_T(T a) { return copysign((T)1, a) < 0.0 ? (T)pi_T : (T)0; }

//@ sign: real
FUNCTION T sign_T(T a) { return a != a ? a : a == 0.0 ? (T)0 : copysign((T)1, a); }

//@ fix: real
FUNCTION T fix_T(T a) { return trunc(a); }

//@ nudge: real
// Truncating this rounds half away from zero. A whole half would carry the value just below it.
FUNCTION T nudge_T(T a) { return a + copysign((T)(0.5 - epsilon_T / 4), a); }

//@ round: real
FUNCTION T round_T(T a) { return trunc(nudge_T(a)); }

//@ hypot: real
// OpenCL's own may be four ULP out. Scaling by a power of two keeps the squares in range. Their sum
// is u u + v v or 2 u v + (u - v)^2, whichever has the smaller second term. That term's rounding is
// then too small to spoil a length that the type can hold.
FUNCTION T hypot_T(T a, T b) {
  const T x = fabs(a), y = fabs(b);
  const T larger = x > y ? x : y, smaller = x > y ? y : x;
  const T shrink = larger > reach_T ? (T)(1 / rescale_T) : (T)1;
  const T scale = larger < 1 / reach_T ? (T)rescale_T : shrink;
  const T grow = larger > reach_T ? (T)rescale_T : (T)1;
  const T unscale = larger < 1 / reach_T ? (T)(1 / rescale_T) : grow;
  const T u = larger * scale, v = smaller * scale;
  const S is_steep = v + v > u;
  const T rest = is_steep ? u - v : v;
  return x == INF || y == INF ? (T)INF : sqrt(fma(u, is_steep ? v + v : u, rest * rest)) * unscale;
}

//@ reach: f32
#define reach_T 0x1.0p40

//@ rescale: f32
#define rescale_T 0x1.0p90

//@ reach: f64
#define reach_T 0x1.0p400

//@ rescale: f64
#define rescale_T 0x1.0p700

//@ left_over: real
// What is left of a after `times` b. A divisor with a fraction may not be exact, so a quotient that
// is within rounding of a whole number leaves nothing: mod(0.3, 0.1) is 0.
FUNCTION T left_over_T(T a, T b, T times) {
  const T whole = floor(a / b + 0.5);
  const S divides = floor(b) != b && fabs((a / b - whole) / whole) < epsilon_T;
  return divides ? (T)0 : a - b * times;
}

//@ mod: real
// The choice is made inside copysign. Made outside it, LLVM 19 miscompiles it for AVX-512.
FUNCTION T mod_T(T a, T b) {
  const T left = left_over_T(a, b, floor(a / b));
  return b == 0.0 ? a : copysign(left, a == b ? left : b);
}

//@ rem: real
FUNCTION T rem_T(T a, T b) {
  const T left = left_over_T(a, b, trunc(a / b));
  return b == 0.0 ? (T)QUIET_NAN : copysign(left, a == b ? left : a);
}
