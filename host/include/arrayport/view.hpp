// Rearrangements that move no data.
#pragma once

#include <cstdint>
#include <span>

#include "arrayport/array.hpp"

namespace arrayport {

// `x` as the result of an operation that does nothing, after which Octave narrows it all the same.
AP_EXPORT Array unchanged(const Array& x);
AP_EXPORT Array reshape(const Array& x, const Shape& shape);
// x(:)
AP_EXPORT Array flatten(const Array& x);
AP_EXPORT Array squeeze(const Array& x);
// Axis k of the result is axis order[k] of x.
AP_EXPORT Array permute(const Array& x, std::span<const Axis> order);
AP_EXPORT Array ipermute(const Array& x, std::span<const Axis> order);
AP_EXPORT Array transpose(const Array& x);
AP_EXPORT Array ctranspose(const Array& x);
AP_EXPORT Array flip(const Array& x, Axis axis);
// Stretches axes of extent 1 to fit `shape`.
AP_EXPORT Array broadcast(const Array& x, const Shape& shape);
// Tiles x, copies[k] times along axis k.
AP_EXPORT Array repmat(const Array& x, const Shape& copies);
// The view whose element (i, j, ...) is column-major element offset + i strides[0] + j strides[1] +
// ... of `x`, counted from 0. Throws `invalid` if that reaches outside `x`.
AP_EXPORT Array as_strided(const Array& x, std::span<const Extent> extents,
                           std::span<const std::int64_t> strides, std::int64_t offset = 0);

// The same bytes as a vector of another real type. This one does copy.
AP_EXPORT Array typecast(const Array& x, ElementType type);

}  // namespace arrayport
