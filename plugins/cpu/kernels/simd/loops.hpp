// The two loops that make a kernel of a function: of lanes, which the compiler vectorises, or of
// whole vectors.
#pragma once

#include <algorithm>
#include <utility>

#include "kernels/simd/vector.hpp"
#include "kernels/step.hpp"

namespace arrayport::cpu::AP_SIMD {

// A logical lane is held in a byte: compilers do not vectorise `bool`, and the lanes past a tile's
// end may hold anything.
using Logical = std::uint8_t;

template <class T>
using Held = std::conditional_t<std::is_same_v<T, bool>, Logical, T>;

// Walks along a plane. On a uniform one it stays where it is.
template <class T>
struct Reader {
  Reader(const Tile& tile, PlaneId plane)
      : at(lanes_of<T>(tile, plane)), stride(tile.planes[plane].stride) {}

  void advance(std::int64_t lanes) { at += lanes * stride; }

  Vector<T> next() {
    const Vector<T> vector = load(at);
    advance(width<T>);
    return vector;
  }

  const T* at;
  std::int64_t stride;
};

// Calls `loop(readers...)` with a reader for each of a step's inputs.
template <class... In, class Loop>
void with_readers(const Step& step, const Tile& tile, const Loop& loop) {
  [&]<std::size_t... K>(std::index_sequence<K...>) { loop(Reader<In>(tile, step.in[K])...); }
  (std::index_sequence_for<In...>{});
}

template <auto Function, class... In>
[[gnu::flatten]] void each_lane(const Step& step, const Tile& tile) {
  using Out = Held<decltype(Function(In{}...))>;
  with_readers<In...>(step, tile, [&](Reader<In>... in) {
    Out* out = lanes_of<Out>(tile, step.out[0]);
    for (const Out* const end = out + tile.lanes; out < end; out += block_lanes) {
#pragma omp simd
      for (int k = 0; k < block_lanes; ++k) out[k] = Function(in.at[k]...);
      (in.advance(block_lanes), ...);
    }
  });
}

// The result of a function with a complex value.
template <class V>
struct Parts {
  V real;
  V imaginary;
};

// A cheap function should be unrolled; a dear one should not run on more lanes than it must.
template <auto Function, int Unroll, class T, class... More>
[[gnu::flatten]] void each_vector(const Step& step, const Tile& tile) {
  constexpr int vectors = std::min<int>(Unroll, block_lanes / width<T>);
  with_readers<T, More...>(step, tile, [&](auto... in) {
    T* const first = lanes_of<T>(tile, step.out[0]);
    T* const second = lanes_of<T>(tile, step.out[1]);
    for (std::int64_t lane = 0, lanes = tile.lanes; lane < lanes;) {
      for (int k = 0; k < vectors; ++k, lane += width<T>) {
        const auto result = Function(in.next()...);
        if constexpr (sizeof result == vector_bytes) {
          store(first + lane, result);
        } else {
          store(first + lane, result.real);
          store(second + lane, result.imaginary);
        }
      }
    }
  });
}

}  // namespace arrayport::cpu::AP_SIMD
