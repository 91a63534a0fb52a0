// The parts of Octave's `pchip`.
#pragma once

#include "arrayport/array.hpp"

namespace arrayport {

// The slopes at `x` of the piecewise cubic that keeps the shape of real `y` along an axis.
AP_EXPORT Array monotone_slopes(const Array& x, const Array& y, Axis axis);
// That cubic's coefficients, for each row of `y` and each piece, along axis 2.
AP_EXPORT Array monotone_pieces(const Array& x, const Array& y);

}  // namespace arrayport
