// The contract's primitives as functions of arrays. They need a `CheckedScope`.
#pragma once

#include <cstdint>
#include <span>

#include "array/core/internals.hpp"
#include "graph/record.hpp"

namespace arrayport {

// An array seen as inner x length x outer, around one axis.
graph::ReducedExtents lines_along(const Shape& shape, Axis axis);

Array scan(unsigned fold, const Array& x, const graph::ReducedExtents& lines);
// `terms` has the type of `x`.
Array recurrence(const Array& x, const graph::ReducedExtents& lines, const Array& terms);

// The first elements of `x` at which `mask` is true, or their positions, as many as fill `shape`.
Array compress(const Array& x, const Array& mask, const Shape& shape);
Array true_positions(const Array& mask, const Shape& shape);
// The same as doubles, counted from 1.
Array true_subscripts(const Array& mask, const Shape& shape);

// Sorts each line of a real array. `mode` is the contract's.
Array sort_lines(const Array& x, const graph::ReducedExtents& lines, unsigned mode);

// `start` with the values, which have its type, scattered into it. `mode` is the contract's.
Array scatter(const Array& start, unsigned mode, const Array& positions, const Array& values);
// The same, at once, into a stored array that nothing else can see.
void scatter_in_place(const Array& target, unsigned mode, const Array& positions,
                      const Array& values);

// `weights` has the type of `x`. There is an origin for each axis of any of the three shapes.
// `mode` is the contract's.
Array convolve(const Array& x, const Array& weights, const Shape& shape,
               std::span<const Extent> origin, unsigned mode = 0);

}  // namespace arrayport
