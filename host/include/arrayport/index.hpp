// Reading and assigning through subscripts, which count from 1, as they do in Octave.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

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

// An array is a logical mask, or holds subscripts of any real type.
using Subscript = std::variant<All, Slice, Array>;

// x(subscripts...). Colons and slices give a view.
AP_EXPORT Array index(const Array& x, std::span<const Subscript> subscripts);

// target(subscripts...) = value, in place where nothing else can tell. The target may grow or
// change type. If this throws, the target keeps its value.
AP_EXPORT void assign(Array& target, std::span<const Subscript> subscripts, const Array& value);

// The arrays joined along `axis`. As in Octave's brackets, 0x0 arrays are passed over.
AP_EXPORT Array concatenate(std::span<const Array> arrays, Axis axis);

}  // namespace arrayport
