// A product takes a factor out of its matrix: c * A * x scales the product, and stores no c * A.
#pragma once

#include <optional>

#include "array/core/internals.hpp"

namespace arrayport {

struct Scaled {
  Array unscaled;
  double factor;

  // `product` was made from the unscaled array. A sum's zero is positive, whatever the factor.
  Array scale(const Array& product) const;
};

// For a pending -x or c * x, where c is a real number so near 1 that it makes nothing overflow or
// vanish that data of any usual size would not. It needs an open Scope.
std::optional<Scaled> as_scaled(const Array& x);

}  // namespace arrayport
