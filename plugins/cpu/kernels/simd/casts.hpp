// Casts to and from the real types, without branches.
#pragma once

#include <cmath>
#include <limits>

#include "arrayport/reference/forms.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/kernel_set.hpp"
#include "kernels/simd/loops.hpp"

namespace arrayport::cpu::AP_SIMD {

using reference::Real;

// Truncating this rounds `a` half away from zero. A whole half would round 0.49999999999999994 up.
template <Real T>
T nudged(T a) {
  return a + std::copysign(T{0.5} - std::numeric_limits<T>::epsilon() / 4, a);
}

// For targets of at most 32 bits, in a precision that holds their limits exactly.
template <class To, Real From>
To round_and_saturate(From a) {
  using Exact = std::conditional_t<sizeof(To) == 4, double, From>;
  constexpr Exact lowest = std::numeric_limits<To>::min();
  constexpr Exact highest = std::numeric_limits<To>::max();
  Exact value = nudged(std::is_signed_v<To> && std::isnan(a) ? Exact{0} : Exact{a});
  value = value > lowest ? value : lowest;
  value = value < highest ? value : highest;
  return static_cast<To>(static_cast<std::conditional_t<sizeof(To) == 4, To, std::int32_t>>(value));
}

// Not every set converts 64-bit integers, so each half is laid into the significand of a double.
template <class From>
double from_64_bits(From a) {
  constexpr double bias = std::is_signed_v<From> ? 0x1p63 : 0;
  const std::uint64_t biased = static_cast<std::uint64_t>(a) ^ static_cast<std::uint64_t>(bias);
  const auto high = bits_as<double>(bits_as<std::uint64_t>(0x1p84) | biased >> 32U);
  const auto low = bits_as<double>(bits_as<std::uint64_t>(0x1p52) | (biased & UINT32_MAX));
  return (high - (0x1p84 + bias + 0x1p52)) + low;
}

// The reverse: each half is read from a significand.
template <class From>
std::int64_t to_i64(From given) {
  const double a = given;
#if defined(__AVX512DQ__) || defined(__aarch64__)
  auto result = static_cast<std::int64_t>(std::abs(a) < 0x1p63 ? nudged(a) : -0x1p63);
#else
  constexpr double shift = 0x1.8p52;
  const auto whole = [](double x) {
    return bits_as<std::uint64_t>(x + shift) - bits_as<std::uint64_t>(shift);
  };
  const double rounded = std::trunc(nudged(a));
  const double high = std::trunc(rounded * 0x1p-32);
  auto result = static_cast<std::int64_t>((whole(high) << 32U) + whole(rounded - high * 0x1p32));
#endif
  result = std::isnan(a) ? 0 : result;
  result = a >= 0x1p63 ? INT64_MAX : result;
  return a < -0x1p63 ? INT64_MIN : result;
}

template <class To, class From>
To convert(From a) {
  return static_cast<To>(a);
}

// Every vector set converts from i32, and widens to it.
template <class To, class From>
To convert_through_i32(From a) {
  return static_cast<To>(static_cast<std::int32_t>(a));
}

template <Real To>
void from_logical(const Step& step, const Tile& tile) {
  const hn::Rebind<Logical, hn::ScalableTag<To>> bytes;
  const hn::Rebind<std::int32_t, hn::ScalableTag<To>> words;
  Reader<Logical> in(tile, step.in[0]);
  To* const out = lanes_of<To>(tile, step.out[0]);
  for (std::int64_t lane = 0, lanes = tile.lanes; lane < lanes; lane += width<To>) {
    const auto whole = hn::PromoteTo(words, hn::LoadU(bytes, in.at));
    if constexpr (sizeof(To) == 4) {
      hn::StoreU(hn::ConvertTo(lanes_tag<To>, whole), lanes_tag<To>, out + lane);
    } else {
      hn::StoreU(hn::PromoteTo(lanes_tag<To>, whole), lanes_tag<To>, out + lane);
    }
    in.advance(width<To>);
  }
}

template <class To, class From>
StepFunction find_cast() {
  // NOLINTNEXTLINE(bugprone-branch-clone): the branches between would not compile for these
  if constexpr (reference::Complex<To> || reference::Complex<From> || std::is_same_v<To, From>) {
    return nullptr;
  } else if constexpr (Real<To> && std::is_same_v<From, bool>) {
    return from_logical<To>;
  } else if constexpr (Real<To> && sizeof(From) < 4) {
    return each_lane<convert_through_i32<To, Held<From>>, Held<From>>;
  } else if constexpr (std::is_same_v<To, double> && reference::Wide<From>) {
    return each_lane<from_64_bits<From>, From>;
  } else if constexpr (std::is_same_v<To, std::int64_t> && Real<From>) {
    return each_lane<to_i64<From>, From>;
  } else if constexpr (reference::Integer<To> && sizeof(To) <= 4 && Real<From>) {
    return each_lane<round_and_saturate<To, From>, From>;
  } else if constexpr (std::is_same_v<To, bool> || std::is_same_v<From, bool> ||
                       (Real<To> && !reference::Wide<From>) ||
                       (std::is_same_v<To, std::int64_t> && reference::Integer<From> &&
                        sizeof(From) < 8)) {
    return each_lane<convert<To, Held<From>>, Held<From>>;
  } else {
    return nullptr;
  }
}

inline StepFunction find_cast(const Form& form) {
  return with_element<StepFunction>(form.a, [&]<class From>(From) {
    return with_element<StepFunction>(form.result,
                                      []<class To>(To) { return find_cast<To, From>(); });
  });
}

}  // namespace arrayport::cpu::AP_SIMD
