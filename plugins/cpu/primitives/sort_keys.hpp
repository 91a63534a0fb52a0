#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace arrayport::cpu {

// Elements as unsigned words that are in the order of a sort, and equal where it sees a tie. The
// trailing zeros of a round number stay zeros, so that its word can be shortened.
template <class T>
struct SortKeys {
  using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  static constexpr std::uint64_t top = std::uint64_t{1} << 63U;

  const T* elements;
  std::uint64_t flip;  // all ones for a descending sort

  std::uint64_t key_of(T x) const {
    if constexpr (std::is_floating_point_v<T>) {
      const auto bits =
          std::bit_cast<Bits>(std::isnan(x) ? std::numeric_limits<T>::quiet_NaN() : x);
      const std::int64_t size = bits & std::numeric_limits<Bits>::max();
      return static_cast<std::uint64_t>(bits < 0 ? -size : size) ^ top ^ flip;
    } else {
      return static_cast<std::uint64_t>(x) ^ (std::is_signed_v<T> ? top : 0) ^ flip;
    }
  }
  std::uint64_t operator[](std::int64_t k) const { return key_of(elements[k]); }

  // Zeros come back positive, and every NaN the same.
  T element_of(std::uint64_t key) const {
    const std::uint64_t word = key ^ flip ^ (std::is_signed_v<T> ? top : 0);
    if constexpr (std::is_floating_point_v<T>) {
      const auto number = static_cast<Bits>(word);
      return std::bit_cast<T>(number < 0 ? -number | std::numeric_limits<Bits>::min() : number);
    } else {
      return static_cast<T>(word);
    }
  }
};

}  // namespace arrayport::cpu
