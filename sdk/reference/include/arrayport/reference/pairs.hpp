// The folds of (value, index) pairs, which are held as complex numbers.
#pragma once

#include <complex>

namespace arrayport::reference {

// Whether a fold keeps the first of two pairs. It has no branch, so that loops of it vectorise.
template <bool Greatest, class T>
constexpr bool keeps_first_pair(T value, T index, T other_value, T other_index) {
  const bool is_nan = value != value;                    // NOLINT(misc-redundant-expression)
  const bool other_is_nan = other_value != other_value;  // NOLINT(misc-redundant-expression)
  const bool wins =
      (Greatest ? value > other_value : value < other_value) | (other_is_nan > is_nan);
  const bool ties = (value == other_value) | (is_nan & other_is_nan);
  return wins | (ties & (index <= other_index));
}

template <bool Greatest, class T>
constexpr std::complex<T> extreme_pair(std::complex<T> a, std::complex<T> b) {
  return keeps_first_pair<Greatest>(a.real(), a.imag(), b.real(), b.imag()) ? a : b;
}

}  // namespace arrayport::reference
