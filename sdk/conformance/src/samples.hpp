// The inputs of the cases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "oracle.hpp"

namespace arrayport::conformance {

enum class Sample : std::uint8_t {
  first,     // limits and special values, and then those scattered among ordinary ones
  second,    // the same, so that the first 625 meet those of `first` in every pair
  ordinary,  // finite, of moderate size
  small,     // whole and near 0, so that sums are exact in any order
  factors,   // products of any number of these are exact, and stay in range
};

inline constexpr std::uint64_t special_pairs = 625;

// The same on every run and machine.
std::uint64_t scramble(std::uint64_t number);
Number sample(Sample kind, ElementType type, std::uint64_t k);

// Read as floating numbers, none of these bytes make Inf or NaN.
std::vector<std::byte> noise(std::uint64_t size, std::uint64_t seed);

}  // namespace arrayport::conformance
