// The conjugate symmetry of a real signal's spectrum, over its first `rank` axes. All of it needs a
// `CheckedScope`.
#pragma once

#include <cstddef>

#include "array/core/internals.hpp"

namespace arrayport {

// The whole spectrum of a signal of that shape, from its first half along the first axis.
Array mirrored(const Array& first_half, const Shape& signal, std::size_t rank);

// These wait for the device. Most spectra that are not symmetric show it by the second.
bool is_mirrored(const Array& spectrum, std::size_t rank);
bool starts_off_the_real_axis(const Array& spectrum);

}  // namespace arrayport
