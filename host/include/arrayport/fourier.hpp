// Discrete Fourier transforms over any axes, of any lengths. To pad or cut, `resize` first.
#pragma once

#include <span>

#include "arrayport/array.hpp"

namespace arrayport {

// The spectrum of a real array is exactly conjugate-symmetric.
AP_EXPORT Array fft(const Array& x, std::span<const Axis> axes);
// The inverse of such a spectrum is real. Learning which it is may wait for the device.
AP_EXPORT Array ifft(const Array& x, std::span<const Axis> axes);
// Takes the spectrum to be symmetric, and reads only its first half along the first of the axes.
AP_EXPORT Array real_ifft(const Array& x, std::span<const Axis> axes);

}  // namespace arrayport
