// The graph's nodes as functions of arrays, with none of Octave's type rules. Operations are
// composed from these inside `replayable`.
#pragma once

#include <optional>
#include <string_view>

#include "array/core/internals.hpp"
#include "arrayport/sdk/elementwise.hpp"
#include "strided.hpp"

namespace arrayport {

using Op = sdk::Elementwise;

// Throws Octave's error, under the name that it uses for the operation.
void check_conformant(std::string_view operation, const Array& a, const Array& b);
Shape broadcast_shape(const Shape& a, const Shape& b);

// The arguments have types that the table's row takes, and shapes that broadcast.
Array apply(Op operation, const Array& x);
Array apply(Op operation, const Array& a, const Array& b);
// `b` is converted to the type of `a`.
Array apply(Op operation, const Array& a, double b);
Array choose(const Array& condition, const Array& a, const Array& b);
// The contract's cast.
Array convert(const Array& x, ElementType type);

Array view(const Array& x, const Shape& shape, Strided map);
// `x` broadcast to `shape`.
Array stretch(const Array& x, const Shape& shape);
Strided stretching(const Shape& from, const Shape& to);
// The elements of `x` at the i64 `indices`, which count from 0.
Array take(const Array& x, const Array& indices);

// An i64 array times a stride.
Array scaled_index(const Array& indices, Extent stride);
// Positions below `length` as Octave's subscripts: doubles from 1, known to need no check.
Array counted_from_one(const Array& positions, Extent length);

// Constants and generators in the runtime of `peer`.
Array filled(const Array& peer, ElementType type, double value, const Shape& shape = {});
// i64: 0, 1, 2 and so on.
Array positions(const Runtime& runtime, const Shape& shape);

// The value of a real constant with one element, if `x` is one.
std::optional<double> known_value(const Array& x);

// Marks a new complex array as one that Octave would not narrow.
Array kept_complex(Array x);

}  // namespace arrayport
