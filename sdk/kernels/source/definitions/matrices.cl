// What the kernels of routines need, so that one text serves real and complex types.

//@ times: complex
// As in BLAS, with no care for infinities.
FUNCTION T times_T(T a, T b) { return plain_product_T(a, b); }

//@ times: real
FUNCTION T times_T(T a, T b) { return a * b; }

//@ plus_product: real complex
FUNCTION T plus_product_T(T sum, T a, T b) { return add_T(sum, times_T(a, b)); }

//@ minus_product: real complex
FUNCTION T minus_product_T(T sum, T a, T b) { return subtract_T(sum, times_T(a, b)); }

//@ conj_if: complex
FUNCTION T conj_if_T(T a, i64 conjugates) { return conjugates ? conj_T(a) : a; }

//@ conj_if: real
FUNCTION T conj_if_T(T a, i64 conjugates) { return a; }

//@ lifted: complex
FUNCTION T lifted_T(R a) { return complex_R(a, (R)0); }

//@ lifted: real
FUNCTION T lifted_T(R a) { return a; }

//@ scaled: real
FUNCTION T scaled_T(T a, R factor) { return a * factor; }

//@ shrunk: complex
FUNCTION T shrunk_T(T a, R divisor) { return complex_R(a.re / divisor, a.im / divisor); }

//@ shrunk: real
FUNCTION T shrunk_T(T a, R divisor) { return a / divisor; }

//@ taxicab: real complex
// The size by which LAPACK chooses a pivot.
FUNCTION R taxicab_T(T a) { return abs_R(real_T(a)) + abs_R(imag_T(a)); }

//@ squared: real complex
FUNCTION R squared_T(T a) { return real_T(times_T(a, conj_T(a))); }

//@ splat: complex vector
FUNCTION T splat_T(E a) { return complex_R((R)a.re, (R)a.im); }

//@ splat: real vector
FUNCTION T splat_T(E a) { return (T)a; }
