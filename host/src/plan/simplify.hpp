#pragma once

#include "plan/tape.hpp"

namespace arrayport::plan {

// Whether a reduction of `length` terms into each of `results` is unrolled. That fixes the order of
// its terms, so it depends on the shape alone and never on a device's costs.
constexpr bool is_short_reduction(Extent length, Extent results) {
  constexpr Extent longest = 16;
  constexpr Extent fewest_results = 256;
  return length <= longest && results >= fewest_results;
}

// Applies one table of rewrites, none of which changes an element. Values keep their slots.
Tape simplify(const Tape& tape);

}  // namespace arrayport::plan
