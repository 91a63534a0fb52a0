// Philox4x32-10, a vector of blocks at a time, and the draws that the contract makes of it.
#pragma once

#include <array>
#include <numbers>

#include "kernels/simd/casts.hpp"
#include "kernels/simd/functions.hpp"

namespace arrayport::cpu::AP_SIMD {

using Words = Vector<std::uint64_t>;

// The two halves of each lane's block.
struct Blocks {
  Words first;
  Words second;
};

// Each word has a 64-bit lane to itself, whose upper half is ignored until the end. One vector's
// rounds wait on each other, so several vectors go through them together.
template <std::size_t Count>
void philox(Words seed, std::array<Blocks, Count>& blocks) {
  struct State {
    Words w0, w1, w2, w3;
  };
  std::array<State, Count> states;
  for (std::size_t k = 0; k < Count; ++k) {
    states[k] = {blocks[k].first, blocks[k].first >> 32U, Words{}, Words{}};
  }
  Words key0 = seed;
  Words key1 = key0 >> 32U;
#pragma GCC unroll 10
  for (int round = 0; round < 10; ++round, key0 += 0x9E3779B9, key1 += 0xBB67AE85) {
    for (State& state : states) {
      const Words first = multiply_low_words(state.w0, Words{} + 0xD2511F53);
      const Words second = multiply_low_words(state.w2, Words{} + 0xCD9E8D57);
      state = {(second >> 32U) ^ (state.w1 ^ key0), second, (first >> 32U) ^ (state.w3 ^ key1),
               first};
    }
  }
  const auto join = [](Words low, Words high) { return (low & UINT32_MAX) | high << 32U; };
  for (std::size_t k = 0; k < Count; ++k) {
    blocks[k] = {join(states[k].w0, states[k].w1), join(states[k].w2, states[k].w3)};
  }
}

inline Words scramble_words(Words counter, Words key) {
  std::array<Blocks, 1> blocks{{{counter, Words{}}}};
  philox(key, blocks);
  return blocks[0].first;
}

// Writes at least `count` blocks to `out`. Block k is that of the counter `counters(k)[0]`.
template <class Counters>
void write_blocks(std::uint64_t seed, std::int64_t count, const Counters& counters, void* out) {
  constexpr int lanes = width<std::uint64_t>;
  auto* to = static_cast<std::uint64_t*>(out);
  std::array<Blocks, 2> batch;
  Words numbers{};
  for (int k = 0; k < lanes; ++k) numbers[k] = k;
  for (std::int64_t done = 0; done < count; done += lanes * std::ssize(batch)) {
    for (Blocks& blocks : batch) {
      blocks.first = counters(numbers);
      numbers += lanes;
    }
    philox(splat(seed), batch);
    for (const Blocks& blocks : batch) {
      store(to, zip<0>(blocks.first, blocks.second));
      store(to + lanes, zip<1>(blocks.first, blocks.second));
      to += 2 * std::ptrdiff_t{lanes};
    }
  }
}

// The random bits of a tile's lanes.
template <class T>
class RandomBits {
 public:
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

  RandomBits(const Step& step, const Tile& tile) {
    const std::uint64_t seed = *lanes_of<std::uint64_t>(tile, step.in[0]);
    const Cursor& cursor = tile.cursors[step.slot];
    const auto position = static_cast<std::uint64_t>(tile.position(cursor));
    const auto stride = static_cast<std::uint64_t>(cursor.lane_stride);
    const std::int64_t lanes = round_up(tile.lanes, width<T>);
    if (stride == 1) {
      first_ = static_cast<std::int64_t>(position % per_block);
      write_blocks(
          seed, divide_up(first_ + lanes, per_block),
          [&](Words k) { return position / per_block + k; }, bits_.data());
      return;
    }
    write_blocks(
        seed, lanes, [&](Words k) { return (position + k * stride) / per_block; }, bits_.data());
    for (std::int64_t k = 0; k < lanes; ++k) {
      bits_[k] = bits_[k * per_block + (position + k * stride) % per_block];
    }
  }

  Vector<Bits> at(std::int64_t lane) const { return load(&bits_[first_ + lane]); }

 private:
  static constexpr std::int64_t per_block = 16 / sizeof(T);

  alignas(vector_bytes) std::array<Bits, max_tile_lanes * per_block> bits_;
  std::int64_t first_ = 0;
};

// The top bits become the significand of a value from 1 to 2.
template <class T>
[[gnu::flatten]] void draw_uniform(const Step& step, const Tile& tile) {
  using Limits = std::numeric_limits<T>;
  const RandomBits<T> bits(step, tile);
  constexpr auto one = __builtin_bit_cast(typename RandomBits<T>::Bits, T{1});
  T* const out = lanes_of<T>(tile, step.out[0]);
  for (std::int64_t k = 0, lanes = tile.lanes; k < lanes; k += width<T>) {
    const auto from_one = bits.at(k) >> (8 * sizeof(T) - Limits::digits + 1) | one;
    store(out + k, bits_as<Vector<T>>(from_one) - (1 - Limits::epsilon() / 2));
  }
}

// The low bits, made odd, as a fraction.
inline Vector<float> tail_probability(Vector<std::uint32_t> bits) {
  const auto odd = bits_as<Vector<std::int32_t>>((bits & INT32_MAX) | 1U);
  return __builtin_convertvector(odd, Vector<float>) * 0x1p-31F;
}

inline Vector<double> tail_probability(Words bits) {
  const Words odd = (bits & INT64_MAX) | 1U;
  Vector<double> tail{};
  for (int k = 0; k < width<double>; ++k) tail[k] = from_64_bits<std::uint64_t>(odd[k]);
  return tail * 0x1p-63;
}

// The logarithms have a pass of their own, so that the polynomial keeps its registers.
template <class T>
[[gnu::flatten]] void draw_normal(const Step& step, const Tile& tile) {
  using V = Vector<T>;
  const RandomBits<T> bits(step, tile);
  T* const out = lanes_of<T>(tile, step.out[0]);
  const std::int64_t lanes = tile.lanes;
  for (std::int64_t k = 0; k < lanes; k += width<T>) {
    const V tail = tail_probability(bits.at(k));
    store(out + k, elementary::log(tail * (2 - tail)));
  }
  for (std::int64_t k = 0; k < lanes; k += width<T>) {
    const V tail = tail_probability(bits.at(k));
    const V size = std::numbers::sqrt2_v<T> * inverse_erf(1 - tail, tail, load(out + k));
    store(out + k, flip_sign(size, bits_as<V>(bits.at(k))));
  }
}

}  // namespace arrayport::cpu::AP_SIMD
