// Fourier transforms of several lines at once, with one line in each lane of a vector.
//
// The lanes never meet, so the arithmetic needs no shuffle, every length is as good as a power of
// two, and a NaN stays in its own line. The method is decimation in frequency, in place: a *stage*
// splits each block of `radix * span` elements into `radix` blocks of `span`. That leaves the
// frequencies out of order, and they are put right as they are stored.
#pragma once

#include <cstdint>

namespace arrayport::cpu {

inline constexpr std::int64_t max_fourier_radix = 127;

// Complex numbers are pairs of T. Whoever makes it owns what it points to.
template <class T>
struct FourierPlan {
  struct Stage {
    std::int64_t radix;
    std::int64_t span;
    const T* twiddles;  // exp(-2 pi i j q / (radix * span)), for j below span and q from 1
    const T* roots;     // of an odd radix: exp(2 pi i k j / radix), for k and j up to radix / 2
  };

  std::int64_t length;  // of the complex transform
  const Stage* stages;
  const Stage* end;
  const std::int32_t* places;  // where each result is left
  const T* half_twiddles;      // exp(-pi i k / length), for lines of 2 * length reals
};

// An even number of reals is transformed as half as many complex numbers.
enum class LineForm : std::uint8_t {
  complex,
  from_even_reals,
  from_odd_reals,
  to_even_reals,
  to_odd_reals,
};

// Scratch memory is aligned to a vector. A *row* of it is one complex number in every lane.
template <class T>
struct FourierKernels {
  // Lines that lie one after another, each at least a vector long. It takes 2 * length + 1 rows.
  void (*along)(const FourierPlan<T>& plan, LineForm form, const T* input, T* output,
                std::int64_t lines, void* scratch);
  // A vector or more of complex lines that lie side by side, in place. It takes length + 1 rows for
  // each vector of them.
  void (*across)(const FourierPlan<T>& plan, T* data, std::int64_t stride, std::int64_t lines,
                 void* scratch);
};

}  // namespace arrayport::cpu
