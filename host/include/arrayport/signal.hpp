// Filters, polynomials and interpolation. Integers and logicals count as f64.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "arrayport/array.hpp"

namespace arrayport {

enum class ConvolutionPart : std::uint8_t { full, same, valid };
// Over every axis. Neither is empty. A weight of 0 gives no term, even with Inf or NaN.
AP_EXPORT Array convolve(const Array& x, const Array& weights,
                         ConvolutionPart part = ConvolutionPart::full);

// The filter with these coefficient vectors. Its state has the delays along axis 0, and then the
// axes of the signal other than the one filtered.
struct Filter {
  Array numerator;
  Array denominator;
  Axis axis = 0;
  std::optional<Array> initial_state = {};
};
AP_EXPORT Array filter(const Filter& how, const Array& x);
// `y` is the result of `filter`.
AP_EXPORT Array final_state(const Filter& how, const Array& x, const Array& y);

// The highest power comes first.
AP_EXPORT Array polyval(const Array& coefficients, const Array& x);

// Linear interpolation in real `values`, which have a sorted vector of `grids` along each axis. The
// arrays of `points` have one shape. Outside the grids, the result is `outside`.
AP_EXPORT Array interpolate_linear(std::span<const Array> grids, const Array& values,
                                   std::span<const Array> points, const Array& outside);

}  // namespace arrayport
