// A range whose bounds may differ by element, counted and rounded as Octave does it. `bounds` are
// its base, its step and its limit.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include "arrayport/array.hpp"

namespace arrayport::binding {

// As f64. It is NaN if a bound is.
Array range_length(const octave_value_list& bounds);
// `k` counts from 1. The element has the class that the bounds join to.
Array range_element(const octave_value_list& bounds, const Array& k);

}  // namespace arrayport::binding
