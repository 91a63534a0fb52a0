#include "samples.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "arrayport/reference/cast.hpp"
#include "arrayport/reference/random.hpp"

namespace arrayport::conformance {
namespace {

constexpr std::uint64_t special_count = 25;

template <class T>
T special(std::uint64_t k) {
  using Limits = std::numeric_limits<T>;
  if constexpr (reference::Real<T>) {
    const std::array<T, special_count> values{0,
                                              -T{0},
                                              1,
                                              -1,
                                              0.5,
                                              -0.5,
                                              2,
                                              -2.5,
                                              3,
                                              T(0.1),
                                              T(0.3),
                                              255.5,
                                              -128.5,
                                              T(1e-9),
                                              0x1p31,
                                              0x1p63,
                                              -0x1p63,
                                              T{0.5} - Limits::epsilon() / 4,
                                              Limits::min(),
                                              Limits::denorm_min(),
                                              Limits::max(),
                                              Limits::lowest(),
                                              Limits::infinity(),
                                              -Limits::infinity(),
                                              Limits::quiet_NaN()};
    return values.at(k);
  } else {
    const std::array<T, 6> edges{Limits::min(),        Limits::max(),
                                 T(Limits::min() + 1), T(Limits::max() - 1),
                                 T(Limits::max() / 2), T(Limits::max() / 2 + 1)};
    return k < edges.size() ? edges.at(k) : static_cast<T>(static_cast<int>(k) - 15);
  }
}

template <class T>
T ordinary_sample(std::uint64_t bits) {
  if constexpr (reference::Real<T>) {
    const double fraction = static_cast<double>(bits >> 11U) * 0x1p-52 - 1;
    return static_cast<T>(std::ldexp(fraction, static_cast<int>(bits % 8) - 2));
  } else {
    return static_cast<T>(static_cast<T>(bits >> 8U) >> bits % (8 * sizeof(T)));
  }
}

template <class T>
T real_sample(Sample kind, std::uint64_t k) {
  const std::uint64_t bits = scramble(8 * k + static_cast<unsigned>(kind));
  if constexpr (std::is_same_v<T, bool>) {
    return bits % 3 == 0;
  } else {
    if (kind == Sample::small) return reference::cast<T>(static_cast<int>(bits % 9) - 4);
    if (kind == Sample::factors) {
      constexpr std::array cycle{2.0, 1.0, 0.5};
      const double size = reference::Real<T> ? cycle.at(k % 3) : 1.0;
      return reference::cast<T>(std::is_signed_v<T> && bits % 5 == 0 ? -size : size);
    }
    if (kind == Sample::ordinary || (k >= special_pairs && bits % 3 != 0))
      return ordinary_sample<T>(bits);
    if (k >= special_pairs) return special<T>(bits % special_count);
    return special<T>(kind == Sample::first ? k % special_count : k / special_count);
  }
}

}  // namespace

std::uint64_t scramble(std::uint64_t number) { return reference::random_bits<double>(1, number); }

Number sample(Sample kind, ElementType type, std::uint64_t k) {
  return with_native(type, [&]<class T>(T) {
    if constexpr (reference::Complex<T>) {
      using Part = typename T::value_type;
      const Part re = real_sample<Part>(kind, k);
      if (kind == Sample::factors) return Number::of(k % 7 == 0 ? T{0, re} : T{re, 0});
      return Number::of(T{re, real_sample<Part>(kind, scramble(k) % (2 * special_pairs))});
    } else {
      return Number::of(real_sample<T>(kind, k));
    }
  });
}

std::vector<std::byte> noise(std::uint64_t size, std::uint64_t seed) {
  std::vector<std::byte> bytes(size);
  std::uint64_t state = scramble(seed);
  for (std::uint64_t k = 0; k < size; ++k) {
    state = state * 6364136223846793005U + 1;
    const unsigned kept = k % 4 == 3 ? 0xBF : 0xFF;  // clears a bit of each exponent
    bytes[k] = static_cast<std::byte>(state >> 56U & kept);
  }
  return bytes;
}

}  // namespace arrayport::conformance
