// In `arrayfun`, Octave narrows each element apart: a complex symbol is real wherever its imaginary
// part is zero. These give the rules for the elements at which that changes a result.
#pragma once

#include "array/core/nodes.hpp"

namespace arrayport::rules {

inline bool narrows_by_element(const Array& x) {
  return node_of(x).symbolic && node_of(x).facts.may_narrow;
}

// A logical that is true where `x` is complex whatever its imaginary part, as `complex(1, 0)` is.
Array is_kept_complex(const Array& x);

// A logical that is true where Octave has `x` as a real number.
Array is_real_element(const Array& x);

// A real number that becomes complex has an imaginary part of +0, which matters on a branch cut.
Array without_negative_zero(const Array& x);

// `result` is what the operation makes of its arguments when they are taken for complex.
Array with_real_elements(Op operation, const Array& a, const Array& b, const Array& result);

}  // namespace arrayport::rules
