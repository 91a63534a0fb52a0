// What it takes to compute a value's elements inside the kernel that reads them.
#pragma once

#include <optional>
#include <vector>

#include "plan/tape.hpp"

namespace arrayport::plan {

// In additions, for each element and besides its traffic.
inline constexpr double access_operations = 2;  // of a load or a store
inline constexpr double gather_operations = 4;

// An array seen as inner x length x outer.
struct Lines {
  Extent inner;
  Extent length;
  Extent outer;

  bool operator==(const Lines&) const = default;
};

// For one element, counted down to the values that are likely to be in memory by then: those that
// always are, and those that are read through several views, as under a stencil.
struct Estimate {
  double operations = 0;  // in additions
  double loads = 0;
  double bytes = 0;
  double seams = 0;  // the concatenations on the way
  bool has_unrolled_input = false;
  // A short axis whose elements are best computed together: the one along which it reads an
  // unrolled reduction back, as in x ./ sum(x, 2), or stacks rows, as in [x; y; z].
  std::optional<Lines> short_axis{};
};

// Of choosing, at each point, between two sides of a concatenation that are both in memory.
inline constexpr double choice_operations = 3 + 2 * (gather_operations + 1);

// Reductions and calls need launches of their own, so what reads them always loads them.
inline bool is_always_in_memory(const Value& value) {
  return value.kind == Kind::stored || value.kind == Kind::reduce || value.kind == Kind::call;
}

// Of the value itself, without its inputs, in additions for each element.
double operations_of(const Tape& tape, const Value& value);

// One for each value.
std::vector<Estimate> estimate(const Tape& tape);

}  // namespace arrayport::plan
