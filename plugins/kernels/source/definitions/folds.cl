// What each fold starts from, and the folds of (value, index) pairs.

//@ add_identity multiply_identity: complex
FUNCTION T NAME_T() { return complex_R(NAME_R(), (R)0); }

//@ add_identity: any
FUNCTION T add_identity_T() { return (T)0; }

//@ multiply_identity: any
FUNCTION T multiply_identity_T() { return (T)1; }

//@ minimum_identity maximum_identity: real
FUNCTION T NAME_T() { return (T)QUIET_NAN; }

//@ minimum_identity: logical
FUNCTION T minimum_identity_T() { return (T)1; }

//@ minimum_identity: integer
FUNCTION T minimum_identity_T() { return (T)highest_T; }

//@ maximum_identity: logical integer
FUNCTION T maximum_identity_T() { return (T)lowest_T; }

//@ least_pair_identity greatest_pair_identity: complex
FUNCTION T NAME_T() { return complex_R((R)QUIET_NAN, (R)INF); }

//@ least_pair: complex
FUNCTION T least_pair_T(T a, T b) { return better_pair_T(a, b, a.re, b.re); }

//@ greatest_pair: complex
FUNCTION T greatest_pair_T(T a, T b) { return better_pair_T(a, b, -a.re, -b.re); }

//@ better_pair: complex
// The pair with the lower key, where NaN is above every number, or else with the lower index.
FUNCTION T better_pair_T(T a, T b, R key, R other) {
  return choose_T(key < other || (other != other && key == key) ||
                  ((key == other || (key != key && other != other)) && a.im <= b.im), a, b);
}
