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

//@ floor ceil sqrt cbrt exp expm1 log log2 log10 log1p erf erfc lgamma: real
FUNCTION T NAME_T(T a) { return NAME(a); }

//@ sin cos tan: real vector
// In PoCL's, one huge lane spoils the others, so huge ones go separately.
FUNCTION T NAME_T(T a) {
  const S is_huge = fabs(a) >= (sizeof(E) == 4 ? 125.0 : 1.0e14);
  const T usual = NAME(is_huge ? (T)0 : a);
  if (!any_S(is_huge)) return usual;
  return is_huge ? NAME(a) : usual;
}

//@ sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh: real
FUNCTION T NAME_T(T a) { return NAME(a); }

//@ atan2: real
FUNCTION T atan2_T(T a, T b) { return atan2(a, b); }

//@ is_odd: real
FUNCTION S is_odd_T(T a) { return a == trunc(a) && a / 2 != trunc(a / 2); }

//@ lone_power: real scalar
FUNCTION T lone_power_T(T a, T b) { return pow(a, b); }

//@ power: f64 vector
// In PoCL's, a tiny, huge or NaN base spoils another lane, so those go separately.
FUNCTION T power_T(T a, T b) {
  const S is_extreme = !(fabs(a) >= 0x1.0p-290 && fabs(a) <= 0x1.0p1000);
  const S vanishes = a == 0.0 && b > 0.0;
  const T usual = vanishes ? (is_odd_T(b) ? a : (T)0) : pow(is_extreme ? (T)1 : a, b);
  if (!any_S(is_extreme && !vanishes)) return usual;
  return is_extreme ? lone_power_T(a, b) : usual;
}

//@ power: real
FUNCTION T power_T(T a, T b) { return pow(a, b); }

//@ gamma: real
// Octave's poles on the negative axis are all +Inf.
FUNCTION T gamma_T(T a) {
  const T value = tgamma(a);  // which may underflow to the wrong zero
  return a < 0.0 && a == floor(a) ? (T)INF : a < 0.0 && is_odd_T(floor(a)) ? -fabs(value) : value;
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
// OpenCL's own may be four ULP out. Scaling by a power of two keeps the squares in range.
FUNCTION T hypot_T(T a, T b) {
  const T x = fabs(a), y = fabs(b);
  const T larger = x > y ? x : y, smaller = x > y ? y : x;
  const T shrink = larger > reach_T ? (T)(1 / rescale_T) : (T)1;
  const T scale = larger < 1 / reach_T ? (T)rescale_T : shrink;
  const T grow = larger > reach_T ? (T)rescale_T : (T)1;
  const T unscale = larger < 1 / reach_T ? (T)(1 / rescale_T) : grow;
  const T u = larger * scale, v = smaller * scale;
  return x == INF || y == INF ? (T)INF : sqrt(fma(u, u, v * v)) * unscale;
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
  const S divides = floor(b + 0.5) != b && fabs((a / b - whole) / whole) < epsilon_T;
  return divides ? (T)0 : a - b * times;
}

//@ mod: real
FUNCTION T mod_T(T a, T b) {
  const T left = left_over_T(a, b, floor(a / b));
  return b == 0.0 ? a : a == b ? left : copysign(left, b);
}

//@ rem: real
FUNCTION T rem_T(T a, T b) {
  const T left = left_over_T(a, b, trunc(a / b));
  return b == 0.0 ? (T)QUIET_NAN : a == b ? left : copysign(left, a);
}
