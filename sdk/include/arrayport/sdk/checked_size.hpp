// Size arithmetic in which overflow is an error, never a wrap.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <utility>

#include "arrayport/element_type.hpp"
#include "arrayport/error.hpp"

namespace arrayport::sdk {

// Sizes stay in the signed range, so that every one is also a valid offset or stride.
inline constexpr std::uint64_t max_size = std::numeric_limits<std::int64_t>::max();

inline std::uint64_t checked_product(std::string_view what, std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > max_size) {
    throw Error(ErrorCode::too_large, what, ": ", a, " * ", b, " is too large");
  }
  return product;
}

// A zero extent gives zero, however large the others are.
inline std::uint64_t element_count(std::span<const std::uint64_t> extents) {
  if (std::find(extents.begin(), extents.end(), 0U) != extents.end()) return 0;
  std::uint64_t count = 1;
  for (const std::uint64_t extent : extents) {
    count = checked_product("element count", count, extent);
  }
  return count;
}

inline std::uint64_t byte_length(ElementType type, std::uint64_t count) {
  return checked_product("byte length", count, size_of(type));
}

template <std::integral To, std::integral From>
To checked_narrow(std::string_view what, From value) {
  if (!std::in_range<To>(value)) {
    throw Error(ErrorCode::too_large, what, ": ", +value, " does not fit in ", 8 * sizeof(To),
                std::is_signed_v<To> ? " signed" : " unsigned", " bits");
  }
  return static_cast<To>(value);
}

inline void check_length_equal(std::string_view operand, std::uint64_t expected,
                               std::uint64_t actual) {
  if (actual != expected) {
    throw Error(ErrorCode::invalid, operand, ": expected length ", expected, ", got ", actual);
  }
}

inline void check_length_at_least(std::string_view operand, std::uint64_t expected,
                                  std::uint64_t actual) {
  if (actual < expected) {
    throw Error(ErrorCode::invalid, operand, ": expected length at least ", expected, ", got ",
                actual);
  }
}

// Checks that `size` bytes at `offset` lie inside a buffer of `capacity` bytes.
inline void check_byte_range(std::string_view operation, std::uint64_t offset, std::uint64_t size,
                             std::uint64_t capacity) {
  if (offset > capacity || size > capacity - offset) {
    throw Error(ErrorCode::invalid, operation, ": ", size, " bytes at offset ", offset,
                " pass the end of a buffer of ", capacity);
  }
}

// The lowest and highest position of a strided operand.
struct Reach {
  std::int64_t lowest;
  std::int64_t highest;
};

// No extent may be zero.
inline Reach reach(std::string_view operand, std::int64_t offset,
                   std::span<const std::uint64_t> extents, std::span<const std::int64_t> strides) {
  Reach result{offset, offset};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    std::int64_t distance = 0;
    std::int64_t& end = strides[axis] < 0 ? result.lowest : result.highest;
    if (__builtin_mul_overflow(extents[axis] - 1, strides[axis], &distance) ||
        __builtin_add_overflow(end, distance, &end)) {
      throw Error(ErrorCode::too_large, operand, ": extent ", extents[axis], " with stride ",
                  strides[axis], " overflows on axis ", axis, " at rank ", extents.size());
    }
  }
  return result;
}

// Checks that all an operand addresses lies in a buffer of `length` elements.
inline void check_reach(std::string_view operand, std::int64_t offset,
                        std::span<const std::uint64_t> extents,
                        std::span<const std::int64_t> strides, std::uint64_t length) {
  check_length_equal("strides", extents.size(), strides.size());
  if (std::find(extents.begin(), extents.end(), 0U) != extents.end()) return;
  const auto [lowest, highest] = reach(operand, offset, extents, strides);
  if (lowest < 0) {
    throw Error(ErrorCode::invalid, operand, ": at rank ", extents.size(), " it reaches element ",
                lowest, ", before the start of a buffer of length ", length);
  }
  if (const std::uint64_t required = static_cast<std::uint64_t>(highest) + 1; required > length) {
    throw Error(ErrorCode::invalid, operand, ": at rank ", extents.size(), " it requires length ",
                required, ", but the buffer has length ", length);
  }
}

}  // namespace arrayport::sdk
