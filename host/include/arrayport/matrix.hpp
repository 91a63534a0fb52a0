// Matrices made from others. Diagonal 0 is the main one, and those above it are positive.
#pragma once

#include <cstdint>

#include "arrayport/array.hpp"

namespace arrayport {

// A matrix with a vector on that diagonal, or that diagonal of a matrix as a column.
AP_EXPORT Array diag(const Array& x, std::int64_t diagonal = 0);
AP_EXPORT Array tril(const Array& x, std::int64_t diagonal = 0);
AP_EXPORT Array triu(const Array& x, std::int64_t diagonal = 0);
AP_EXPORT Array kron(const Array& a, const Array& b);

}  // namespace arrayport
