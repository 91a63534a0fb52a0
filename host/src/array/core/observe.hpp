// Learning what only the data can tell: whether a speculation held, and whether a complex value is
// real.
//
// The type of sqrt(x) depends on the signs in x. To avoid a wait, it is recorded as real under a
// *guard*, and it and all values above it are *speculative*. The kernel that computes a guard
// raises a flag if the guard fails. The values are then *mispredicted*, and each is recorded again
// from its *recipe*, with its true type.
//
// Each function here needs an open Scope, and may point its argument to another node.
#pragma once

#include <cstdint>

#include "array/core/internals.hpp"
#include "graph/record.hpp"
#include "run/evaluate.hpp"

namespace arrayport {

// Records `x` again if it is known to be mispredicted.
void refresh(const Array& x);
// Checks the guards under `x`, so that it is no longer speculative.
void confirm(const Array& x);
// Leaves `x` stored, or a view of something stored.
void compute(const Array& x);
// Settles `x` if it is provisional. Then makes it real if it is complex, Octave would narrow it,
// and its imaginary parts are all zero.
void narrow(const Array& x);

// For the host's own decisions. They wait for the device, and their argument is not speculative.
bool holds_anywhere(const Array& condition);
double number_of(const Array& x);
// For a check of an argument that a loop is likely to leave unchanged, such as a grid. Asked of the
// same values again, it does not wait.
bool check_once(const Array& condition);
// Whether a wait costs more than any work on `x` that might be wasted to avoid it. It goes by size
// and not by the device's costs, since a choice of transform shows in the rounding.
bool repays_fewer_waits(graph::Graph& graph, const graph::Node& x);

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

// `value`, on the speculation that `failure` is false everywhere. If that is wrong, the operation
// is recorded again, and this gives `otherwise()` instead.
template <class Otherwise>
Array unless(const Array& failure, Array value, const Otherwise& otherwise) {
  if (graph_of(value).speculates) return guarded_by(failure, value);
  return holds_anywhere(failure) ? otherwise() : value;
}

}  // namespace arrayport
