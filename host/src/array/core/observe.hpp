// Learning what only the data can tell: whether guesses held, and whether a complex value is real.
// Each of these needs an open Scope, and may move its argument on to another node.
#pragma once

#include <cstdint>

#include "array/core/internals.hpp"
#include "graph/record.hpp"
#include "run/evaluate.hpp"

namespace arrayport {

// Makes `x` again if it is known to rest on a wrong guess.
void refresh(const Array& x);
// Leaves `x` resting on no guess.
void confirm(const Array& x);
// Leaves `x` stored, or a view of something stored.
void compute(const Array& x);
// Makes `x` real if it is complex, Octave would narrow it, and its imaginary parts are all zero.
void narrow(const Array& x);

// For the host's own decisions. They wait for the device, and their argument rests on no guess.
bool holds_anywhere(const Array& condition);
double number_of(const Array& x);

// Where the elements of an array lie, side by side.
struct Place {
  device::Data& data;
  std::int64_t offset;
};
Place place_of(const Array& x);

// `value`, which no kernel stores if `failure` is true anywhere. In a trace, that element gives up.
inline Array guarded_by(const Array& failure, const Array& value) {
  return hold(value, record_guard(graph_of(value), node_of(value), node_of(failure)));
}

// `value`, on the guess that `failure` is false everywhere. When the guess is wrong, the operation
// is made again, and this gives `otherwise()` instead.
template <class Otherwise>
Array unless(const Array& failure, Array value, const Otherwise& otherwise) {
  if (graph_of(value).speculates) return guarded_by(failure, value);
  return holds_anywhere(failure) ? otherwise() : value;
}

}  // namespace arrayport
