// Sorting, and what follows from it. Sorts are stable, NaN is above every number, and complex
// values go by magnitude and then by angle.
#pragma once

#include <cstdint>

#include "arrayport/array.hpp"
#include "arrayport/reduce.hpp"

namespace arrayport {

enum class Direction : std::uint8_t { ascending, descending };

AP_EXPORT Array sort(const Array& x, Axis axis, Direction direction = Direction::ascending);

struct Sorted {
  Array values;
  Array order;  // f64: where along the axis each value was, counted from 1
};
AP_EXPORT Sorted sort_with_order(const Array& x, Axis axis,
                                 Direction direction = Direction::ascending);

// The `count` elements that a sort would put from position `first` on, counted from 0.
AP_EXPORT Array nth_element(const Array& x, Axis axis, Extent first, Extent count);

// The f64 column that puts the rows of a matrix in dictionary order.
AP_EXPORT Array order_of_rows(const Array& x, Direction direction = Direction::ascending);
// Whether they are in that order already. Waits for the answer.
AP_EXPORT bool has_sorted_rows(const Array& x, Direction direction = Direction::ascending);

// How the two middle values, a below b, are averaged. The two ways round differently.
enum class Midpoint : std::uint8_t {
  half_sum,   // (a + b) / 2, so integers round half away from zero
  half_step,  // a + (b - a) / 2, so integers round half up if they have one sign
};

// `x` is not empty.
AP_EXPORT Array median(const Array& x, const Axes& axes = {}, Nans nans = Nans::include,
                       Midpoint way = Midpoint::half_sum);

struct Mode {
  Array value;  // the least of the most frequent
  Array frequency;
};
// `x` is not empty.
AP_EXPORT Mode mode(const Array& x, const Axes& axes = {});

// An f64 row of `count` different numbers from 1 to `highest`.
AP_EXPORT Array random_permutation(const Runtime& runtime, Extent highest, Extent count);

}  // namespace arrayport
