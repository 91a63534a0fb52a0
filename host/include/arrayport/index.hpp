// Reading and assigning through subscripts, which count from 1, as they do in Octave.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "arrayport/array.hpp"

namespace arrayport {

// The colon.
struct All {};

// A row of `count` subscripts: first, first + step, and so on.
struct Slice {
  std::int64_t first;
  std::int64_t step = 1;
  Extent count = 1;
};

// Subscripts that the caller has checked already, so that nothing waits for the device.
struct Positions {
  Array from_zero;  // i64
  Extent highest;   // counted from 1
};

// An array is a logical mask, or holds subscripts of any real type.
using Subscript = std::variant<All, Slice, Array, Positions>;

// x(subscripts...). Colons and slices give a view.
AP_EXPORT Array index(const Array& x, std::span<const Subscript> subscripts);

// target(subscripts...) = value, in place where nothing else can tell. The target may grow or
// change type. If this throws, the target keeps its value.
AP_EXPORT void assign(Array& target, std::span<const Subscript> subscripts, const Array& value);

// x with the elements that x(subscripts...) = [] leaves.
AP_EXPORT Array erase(const Array& x, std::span<const Subscript> subscripts);

// The part of x that fits in `shape`, and zeros in the rest.
AP_EXPORT Array resize(const Array& x, const Shape& shape);

// The highest of an array of subscripts, or 0 if it is empty. Throws `bad_subscript`.
AP_EXPORT Extent highest_subscript(const Array& subscripts);

// Between one array of subscripts for each axis and one of linear subscripts. They give f64.
AP_EXPORT Array linear_subscripts(std::span<const Extent> extents,
                                  std::span<const Array> subscripts);
AP_EXPORT std::vector<Array> axis_subscripts(std::span<const Extent> extents, const Array& linear);

// Each element moved shifts[k] places along axis k, and round at the end.
AP_EXPORT Array circshift(const Array& x, std::span<const std::int64_t> shifts);

// The arrays concatenated along `axis`. As in Octave's brackets, 0x0 arrays are passed over.
AP_EXPORT Array concatenate(std::span<const Array> arrays, Axis axis);

}  // namespace arrayport
