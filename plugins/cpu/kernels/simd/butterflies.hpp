// The stages of a Fourier transform. See kernels/fourier.hpp.
#pragma once

#include <array>
#include <numbers>

#include "kernels/fourier.hpp"
#include "kernels/simd/vector.hpp"

namespace arrayport::cpu::AP_SIMD {

// One element of each line.
template <class T>
struct Row {
  Vector<T> re;
  Vector<T> im;

  Row operator+(const Row& b) const { return {re + b.re, im + b.im}; }
  Row operator-(const Row& b) const { return {re - b.re, im - b.im}; }
  Row operator*(T factor) const { return {re * factor, im * factor}; }
  Row conjugate() const { return {re, -im}; }
  Row plus_i_times(const Row& b) const { return {re - b.im, im + b.re}; }
  Row minus_i_times(const Row& b) const { return {re + b.im, im - b.re}; }
  Row plus_product(const Row& b, T factor) const {
    return {multiply_add(b.re, splat(factor), re), multiply_add(b.im, splat(factor), im)};
  }
  Row times(T real, T imaginary) const {
    return {multiply_add(re, splat(real), -(im * imaginary)),
            multiply_add(re, splat(imaginary), im * real)};
  }
};

// A butterfly transforms `radix` rows, `span` apart, and calls `put(q, result)` for each result.
template <class T>
[[gnu::always_inline]] inline std::array<Row<T>, 4> transform_four(Row<T> a, Row<T> b, Row<T> c,
                                                                   Row<T> d) {
  return {(a + c) + (b + d), (a - c).minus_i_times(b - d), (a + c) - (b + d),
          (a - c).plus_i_times(b - d)};
}

template <int Radix, class T>
[[gnu::always_inline]] inline void even_butterfly(const Row<T>* x, std::int64_t span,
                                                  const auto& put) {
  if constexpr (Radix == 2) {
    const Row<T> difference = x[0] - x[span];
    put(0, x[0] + x[span]);
    put(1, difference);
  } else if constexpr (Radix == 4) {
    const auto y = transform_four(x[0], x[span], x[2 * span], x[3 * span]);
#pragma GCC unroll 4
    for (int q = 0; q < 4; ++q) put(q, y[q]);
  } else {
    constexpr T root = std::numbers::sqrt2_v<T> / 2;
    const auto even = transform_four(x[0], x[2 * span], x[4 * span], x[6 * span]);
    const auto odd = transform_four(x[span], x[3 * span], x[5 * span], x[7 * span]);
    const Row<T> first = odd[1].minus_i_times(odd[1]);
    const Row<T> third = odd[3].plus_i_times(odd[3]);
    put(0, even[0] + odd[0]);
    put(4, even[0] - odd[0]);
    put(1, even[1].plus_product(first, root));
    put(5, even[1].plus_product(first, -root));
    put(2, even[2].minus_i_times(odd[2]));
    put(6, even[2].plus_i_times(odd[2]));
    put(3, even[3].plus_product(third, -root));
    put(7, even[3].plus_product(third, root));
  }
}

// Rows j and radix - j meet each cosine as a sum and each sine as a difference. The cosines add up
// to -1/2, so the first sum is taken out of the others; a constant line then gives exact zeros.
// `Radix` is 0 if only `given_radix` is known.
template <int Radix, class T>
[[gnu::always_inline]] inline void odd_butterfly(const Row<T>* x, std::int64_t span,
                                                 std::int64_t given_radix, const T* roots,
                                                 const auto& put) {
  constexpr std::size_t room = (Radix > 0 ? Radix : max_fourier_radix) / 2;
  const std::int64_t radix = Radix > 0 ? Radix : given_radix;
  const std::int64_t half = radix / 2;
  std::array<Row<T>, room> sums;
  std::array<Row<T>, room> differences;
  const Row<T> first_sum = x[span] + x[(radix - 1) * span];
  const Row<T> base = x[0].plus_product(first_sum, -0.5F);
  Row<T> total = x[0];
#pragma GCC unroll 3
  for (std::int64_t j = 0; j < half; ++j) {
    const Row<T> a = x[(j + 1) * span];
    const Row<T> b = x[(radix - 1 - j) * span];
    total = total + (a + b);
    sums[j] = (a + b) - first_sum;
    differences[j] = a - b;
  }
  put(0, total);
  // Two results at a time share their loads, and give the processor eight chains to work on.
#pragma GCC unroll 2
  for (std::int64_t k = 0; k < half; k += 2) {
    const bool has_second = k + 1 < half;
    const T* const one = roots + 2 * half * k;
    const T* const two = has_second ? one + 2 * half : one;
    std::array<Row<T>, 2> even{base, base};
    std::array<Row<T>, 2> odd{differences[0] * one[1], differences[0] * two[1]};
#pragma GCC unroll 2
    for (std::int64_t j = 1; j < half; ++j) {
      even = {even[0].plus_product(sums[j], one[2 * j]), even[1].plus_product(sums[j], two[2 * j])};
      odd = {odd[0].plus_product(differences[j], one[2 * j + 1]),
             odd[1].plus_product(differences[j], two[2 * j + 1])};
    }
    put(k + 1, even[0].minus_i_times(odd[0]));
    put(radix - 1 - k, even[0].plus_i_times(odd[0]));
    if (!has_second) break;
    put(k + 2, even[1].minus_i_times(odd[1]));
    put(radix - 2 - k, even[1].plus_i_times(odd[1]));
  }
}

template <int Radix, class T>
[[gnu::flatten]] void run_stage(const typename FourierPlan<T>::Stage& stage, Row<T>* x,
                                std::int64_t count) {
  const std::int64_t radix = Radix > 0 ? Radix : stage.radix;
  const std::int64_t span = stage.span;
  const auto butterfly = [&](Row<T>* at, const auto& put) {
    if constexpr (Radix > 0 && Radix % 2 == 0) {
      even_butterfly<Radix>(at, span, put);
    } else {
      odd_butterfly<Radix>(at, span, radix, stage.roots, put);
    }
  };
  for (Row<T>* block = x; block != x + count; block += radix * span) {
    butterfly(block, [&](std::int64_t q, const Row<T>& y) { block[q * span] = y; });
    for (std::int64_t j = 1; j < span; ++j) {
      const T* const twiddles = stage.twiddles + 2 * (radix - 1) * j;
      butterfly(block + j, [&](std::int64_t q, const Row<T>& y) {
        block[j + q * span] = q == 0 ? y : y.times(twiddles[2 * q - 2], twiddles[2 * q - 1]);
      });
    }
  }
}

// Runs the stages from `stage` on, over one of its blocks. A block that is too large for the first
// cache is finished part by part.
template <class T>
[[gnu::noinline]] void run_stages(const typename FourierPlan<T>::Stage* stage,
                                  const typename FourierPlan<T>::Stage* end, Row<T>* x) {
  constexpr std::int64_t cached_rows = (24 << 10) / sizeof(Row<T>);
  const std::int64_t count = stage->radix * stage->span;
  for (; stage != end; ++stage) {
    const std::int64_t block = stage->radix * stage->span;
    if (block < count && count > cached_rows) {
      for (std::int64_t at = 0; at < count; at += block) run_stages(stage, end, x + at);
      return;
    }
    switch (stage->radix) {
      case 2: run_stage<2>(*stage, x, count); break;
      case 3: run_stage<3>(*stage, x, count); break;
      case 4: run_stage<4>(*stage, x, count); break;
      case 5: run_stage<5>(*stage, x, count); break;
      case 7: run_stage<7>(*stage, x, count); break;
      case 8: run_stage<8>(*stage, x, count); break;
      default: run_stage<0>(*stage, x, count);
    }
  }
}

}  // namespace arrayport::cpu::AP_SIMD
