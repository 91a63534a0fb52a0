// Folds whose terms may be regrouped. The grouping is by blocks, so it is the same in every set.
#pragma once

#include <array>

#include "kernels/fold.hpp"
#include "kernels/kernel_set.hpp"
#include "kernels/simd/loops.hpp"

namespace arrayport::cpu::AP_SIMD {

template <class F, int Count, class T>
T fold_halves(T* block) {
  if constexpr (Count == 1) {
    return block[0];
  } else {
#pragma omp simd
    for (int k = 0; k < Count / 2; ++k) block[k] = F::combine(block[k], block[k + Count / 2]);
    return fold_halves<F, Count / 2>(block);
  }
}

// Folds a plane's lanes into one value.
template <class F, class T>
T fold_along(Reader<T> in, std::int64_t lanes) {
  alignas(vector_bytes) std::array<T, block_lanes> block;
  const std::int64_t whole = lanes / block_lanes;
  const auto rest = static_cast<int>(lanes % block_lanes);
  const T* const tail = in.at + (rest == 0 ? 0 : whole * block_lanes * in.stride);
#pragma omp simd
  for (int k = 0; k < block_lanes; ++k) {
    const T term = tail[k];
    block[k] = k < rest ? term : F::identity();
  }
  for (std::int64_t done = 0; done < whole; ++done, in.advance(block_lanes)) {
#pragma omp simd
    for (int k = 0; k < block_lanes; ++k) block[k] = F::combine(block[k], in.at[k]);
  }
  return fold_halves<F, block_lanes>(block.data());
}

// Folds each lane into its own total. Totals are `Count` apart.
template <class F, int Count, class T, class Total>
void fold_across(Reader<T> in, std::int64_t lanes, Total* totals) {
  for (; lanes > 0; lanes -= block_lanes, totals += block_lanes * Count, in.advance(block_lanes)) {
    const auto fold = [&](std::int64_t count) {
#pragma omp simd
      for (std::int64_t k = 0; k < count; ++k) {
        totals[k * Count] = F::combine(totals[k * Count], Total{in.at[k]});
      }
    };
    if (lanes < block_lanes) return fold(lanes);
    fold(block_lanes);
  }
}

// A complex sum is `Count` real ones.
template <class F, int Count>
[[gnu::flatten]] void fold_tile(const Step& step, const Tile& tile) {
  using T = Held<typename F::Element>;
  using Total = Held<typename F::Total>;
  const Cursor& cursor = tile.cursors[step.slot];
  for (int part = 0; part < Count; ++part) {
    Total* const totals = static_cast<Total*>(cursor.data) + tile.position(cursor) * Count + part;
    const Reader<T> in(tile, step.in[part]);
    if (cursor.lane_stride == 0) {
      *totals = F::combine(*totals, Total{fold_along<F>(in, tile.lanes)});
    } else {
      fold_across<F, Count>(in, tile.lanes, totals);
    }
  }
}

inline Kernel find_fold(const Form& form) {
  if (form.opcode == AP_OP_FOLD_SUM && is_complex(form.result)) {
    return form.result == ElementType::complex_f32 ? fold_tile<Fold<AP_OP_FOLD_SUM, float>, 2>
                                                   : fold_tile<Fold<AP_OP_FOLD_SUM, double>, 2>;
  }
  return with_fold<Kernel>(form.opcode, form.result, []<class F>(F) -> Kernel {
    constexpr bool is_real_sum =
        F::opcode == AP_OP_FOLD_SUM && reference::Real<typename F::Element>;
    if constexpr (is_real_sum || !F::is_arithmetic) return fold_tile<F, 1>;
    return nullptr;
  });
}

}  // namespace arrayport::cpu::AP_SIMD
