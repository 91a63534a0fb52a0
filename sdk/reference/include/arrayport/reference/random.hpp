// AP_OP_UNIFORM, AP_OP_NORMAL and `scramble`.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "arrayport/reference/special.hpp"

namespace arrayport::reference {

// Block `number` of the stream of `seed`: Philox4x32-10.
constexpr std::array<std::uint32_t, 4> philox(std::uint64_t seed, std::uint64_t number) {
  constexpr auto low = [](std::uint64_t pair) { return static_cast<std::uint32_t>(pair); };
  constexpr auto high = [](std::uint64_t pair) { return static_cast<std::uint32_t>(pair >> 32U); };
  std::array<std::uint32_t, 4> words{low(number), high(number), 0, 0};
  std::array<std::uint32_t, 2> key{low(seed), high(seed)};
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
    words = {high(second) ^ words[1] ^ key[0], low(second), high(first) ^ words[3] ^ key[1],
             low(first)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return words;
}

// The 32 or 64 bits that a draw of type T takes.
template <Real T>
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t position) {
  if constexpr (sizeof(T) == 4) {
    return philox(seed, position / 4)[position % 4];
  } else {
    const auto words = philox(seed, position / 2);
    const std::uint64_t first = 2 * (position % 2);
    return words[first] | std::uint64_t{words[first + 1]} << 32U;
  }
}

template <Integer T>
constexpr T scramble(T counter, T key) {
  using Unsigned = std::make_unsigned_t<T>;
  const auto words = philox(static_cast<Unsigned>(key), static_cast<Unsigned>(counter));
  return static_cast<T>(words[0] | std::uint64_t{words[1]} << 32U);
}

template <Real T>
constexpr T uniform(std::uint64_t seed, std::uint64_t position) {
  constexpr unsigned kept = std::numeric_limits<T>::digits - 1;
  const std::uint64_t top = random_bits<T>(seed, position) >> (8 * sizeof(T) - kept);
  return (static_cast<T>(top) + T{0.5}) * std::numeric_limits<T>::epsilon();
}

template <Real T>
T normal(std::uint64_t seed, std::uint64_t position) {
  constexpr std::uint64_t top_bit = std::uint64_t{1} << (8 * sizeof(T) - 1);
  const std::uint64_t bits = random_bits<T>(seed, position);
  const T tail = static_cast<T>((bits & (top_bit - 1)) | 1U) / static_cast<T>(top_bit);
  const T size = std::numbers::sqrt2_v<T> * erfcinv(tail);
  return (bits & top_bit) != 0 ? -size : size;
}

}  // namespace arrayport::reference
