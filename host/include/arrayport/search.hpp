#pragma once

#include <cstdint>

#include "arrayport/array.hpp"

namespace arrayport {

enum class End : std::uint8_t { first, last };

// The f64 subscripts of the elements that are not zero, or of the first or last `limit` of them.
AP_EXPORT Array find(const Array& x, Extent limit = UINT64_MAX, End end = End::first);

// For each value, as f64, how many elements of a sorted `table` are not past it. The table may run
// either way. Both are real.
AP_EXPORT Array lookup(const Array& table, const Array& values);
// The same where that element equals the value, and otherwise 0.
AP_EXPORT Array lookup_match(const Array& table, const Array& values);

}  // namespace arrayport
