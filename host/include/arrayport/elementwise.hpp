// Elementwise operations, with Octave's promotion and broadcasting.
#pragma once

#include <concepts>

#include "arrayport/array.hpp"
#include "arrayport/create.hpp"

namespace arrayport {

// One function per row of the table: sin(x), power(a, b), and so on.
#define AP_PARAMETERS_1 const Array& x
#define AP_PARAMETERS_2 const Array &a, const Array &b
#define AP_ELEMENTWISE(opcode, name, arity, forms, result, domain) \
  AP_EXPORT Array name(AP_PARAMETERS_##arity);
#include "arrayport/elementwise.def"
#undef AP_PARAMETERS_1
#undef AP_PARAMETERS_2

AP_EXPORT Array greater(const Array& a, const Array& b);
AP_EXPORT Array greater_equal(const Array& a, const Array& b);

// These and logical_not take any type. NaN is an error.
AP_EXPORT Array logical_and(const Array& a, const Array& b);
AP_EXPORT Array logical_or(const Array& a, const Array& b);
AP_EXPORT Array logical_xor(const Array& a, const Array& b);

// As Octave's `single`, `int8` or `logical`: a real floating `type` sets only the precision, so a
// complex array stays complex. A complex `type` also makes a real array complex.
AP_EXPORT Array cast(const Array& x, ElementType type);

// a where the logical `condition` holds, otherwise b, in the type that [a, b] would have.
AP_EXPORT Array select(const Array& condition, const Array& a, const Array& b);

// Each operator takes two arrays, or an array and a number. A C++ integer counts as f64.
#define AP_OPERATOR(symbol, function)                                                     \
  inline Array operator symbol(const Array& a, const Array& b) { return function(a, b); } \
  inline Array operator symbol(const Array& a, double b) {                                \
    return function(a, constant(a.runtime(), b));                                         \
  }                                                                                       \
  inline Array operator symbol(double a, const Array& b) {                                \
    return function(constant(b.runtime(), a), b);                                         \
  }
AP_OPERATOR(+, add)
AP_OPERATOR(-, subtract)
AP_OPERATOR(*, multiply)
AP_OPERATOR(/, divide)
AP_OPERATOR(==, equal)
AP_OPERATOR(!=, not_equal)
AP_OPERATOR(<, less)
AP_OPERATOR(<=, less_equal)
AP_OPERATOR(>, greater)
AP_OPERATOR(>=, greater_equal)
AP_OPERATOR(&, logical_and)
AP_OPERATOR(|, logical_or)
#undef AP_OPERATOR

inline Array operator-(const Array& x) { return negate(x); }
inline Array operator!(const Array& x) { return logical_not(x); }

}  // namespace arrayport
