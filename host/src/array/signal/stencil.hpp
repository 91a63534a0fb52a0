#pragma once

#include <span>

#include "array/core/internals.hpp"

namespace arrayport {

// As `convolve` in primitives.hpp. But on the CPU provider, a few real weights on a large array are
// recorded as a sum of shifted views, which fuses with what reads it. Only the rim is launched.
// And on a GPU, a few long sums are recorded as a reduction.
Array convolve_lazily(const Array& x, const Array& weights, const Shape& shape,
                      std::span<const Extent> origin, unsigned mode);

}  // namespace arrayport
