#pragma once

#include "arrayport/array.hpp"

namespace arrayport {

// The highest of some subscripts, or any bound on it up to `extent`. Where the subscripts came from
// may prove such a bound, and then no kernel runs. Throws `bad_subscript`.
AP_EXPORT Extent subscript_bound(const Array& subscripts, Extent extent);

}  // namespace arrayport
