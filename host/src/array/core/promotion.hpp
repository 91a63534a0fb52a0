// Octave's rules for the type of a result.
#pragma once

#include <string_view>

#include "array/core/internals.hpp"

namespace arrayport {

// f32 if either is single, otherwise f64.
ElementType precision_of(ElementType a, ElementType b = ElementType::f64);

// `x` with the floating precision `part`. Complex stays complex.
Array with_precision(const Array& x, ElementType part);
// Integers and logicals become f64.
Array floating(const Array& x);

// The type of [a, b]: the first integer type, then single over double over logical. An integer does
// not mix with a complex type.
ElementType common_type(std::string_view operation, ElementType a, ElementType b);

// Leaves `x` with its true type, for an operation that may reject a complex one.
void learn_whether_real(const Array& x);
// Does that, and throws `wrong_type` if it is still complex.
void require_real(std::string_view operation, const Array& x);
// Integers mix with no complex value.
void require_real_beside_integer(std::string_view operation, const Array& a, const Array& b);
// Nor, in arithmetic, with integers of another type.
void require_one_integer_type(std::string_view operation, const Array& a, const Array& b);

[[noreturn]] void reject_types(std::string_view operation, ElementType a, ElementType b);

}  // namespace arrayport
