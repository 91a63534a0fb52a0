#pragma once

#include <cmath>
#include <limits>
#include <utility>

#include "arrayport/reference/forms.hpp"

namespace arrayport::reference {

// AP_OP_CAST. Integers round half away from zero and saturate, and NaN becomes 0.
template <class To, class From>
requires Complex<To> ||(!Complex<From>)constexpr To cast(From a) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::same_as<To, bool>) {
    return a != 0;
  } else if constexpr (Complex<To> && !Complex<From>) {
    return {static_cast<typename To::value_type>(a), 0};
  } else if constexpr (Integer<To> && Integer<From>) {
    if (std::cmp_less(a, Limits::min())) return Limits::min();
    return std::cmp_greater(a, Limits::max()) ? Limits::max() : static_cast<To>(a);
  } else if constexpr (Integer<To> && Real<From>) {
    if (std::isnan(a)) return 0;
    if (a <= static_cast<From>(Limits::min())) return Limits::min();
    return a >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(std::round(a));
  } else {
    return static_cast<To>(a);
  }
}

}  // namespace arrayport::reference
