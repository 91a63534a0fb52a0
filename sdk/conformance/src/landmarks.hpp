// A landmark is a point at which a function's tolerance is not enough, because programs round,
// compare or take the arcsine of the result. There, the result must be exact, or within the
// function's range.
#pragma once

#include <complex>
#include <vector>

#include "arrayport/sdk/elementwise.hpp"

namespace arrayport::conformance {

// Each part of the result lies from that of `lowest` to that of `highest`.
struct Landmark {
  std::complex<double> a, b;
  std::complex<double> lowest, highest;
};

// Every number in them is a value of `type`. An operation that is always exact has none.
std::vector<Landmark> landmarks_of(sdk::Elementwise operation, ElementType type);

}  // namespace arrayport::conformance
