#pragma once

#include "array/core/nodes.hpp"
#include "arrayport/view.hpp"

namespace arrayport {

// `product(a, b)`, for a `product` that takes two real factors or two complex ones. A real factor
// is not made complex, which would double the work and turn Inf into NaN.
template <class Product>
Array mixed_product(const Array& a, const Array& b, const Product& product) {
  if (is_complex(a) == is_complex(b)) return product(a, b);
  const auto part = [&](Op which) {
    return is_complex(a) ? product(apply(which, a), b) : product(a, apply(which, b));
  };
  return unchanged(apply(Op::complex, part(Op::real), part(Op::imag)));
}

}  // namespace arrayport
