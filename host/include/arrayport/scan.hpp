// Running totals and differences along one axis.
#pragma once

#include "arrayport/array.hpp"
#include "arrayport/reduce.hpp"

namespace arrayport {

// Integers and logicals give f64.
AP_EXPORT Array cumsum(const Array& x, Axis axis, Nans nans = Nans::include);
AP_EXPORT Array cumprod(const Array& x, Axis axis, Nans nans = Nans::include);
// Integers keep their type, and saturate at each step.
AP_EXPORT Array native_cumsum(const Array& x, Axis axis);

// `x` is real. NaN is passed over.
AP_EXPORT Array cummin(const Array& x, Axis axis);
AP_EXPORT Array cummax(const Array& x, Axis axis);
AP_EXPORT Extreme cummin_with_index(const Array& x, Axis axis);
AP_EXPORT Extreme cummax_with_index(const Array& x, Axis axis);

// Each element less the one before it.
AP_EXPORT Array diff(const Array& x, Axis axis);
// Central differences over `spacing`, and one-sided ones at the two ends. `x` is floating.
AP_EXPORT Array gradient(const Array& x, Axis axis, double spacing = 1);

}  // namespace arrayport
