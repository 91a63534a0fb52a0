// x(m) = f(x(m)) as one select, with no compress and no scatter.
#pragma once

#include <optional>

#include "array/core/internals.hpp"

namespace arrayport {

// `values` has an element for each true one of `mask`. If it is pending elementwise work on arrays
// that this mask picked from, this is the same work on all their elements, in the mask's shape.
// Guards check only the picked ones. It needs an open Scope.
std::optional<Array> unmasked(const Array& values, const Array& mask);

}  // namespace arrayport
