// Vectors of the instruction set that this file is compiled for. The headers of this folder are
// compiled once for each set, into the namespace that AP_SIMD names.
//
// A vector is the compiler's own type, so formulas are written with operators. Highway supplies the
// instructions that have no operator.
#pragma once

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

namespace arrayport::cpu::AP_SIMD {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int vector_bytes = HWY_MAX_BYTES;

template <class T>
struct VectorOf {
  using Type [[gnu::vector_size(vector_bytes)]] = T;
};

template <class T>
using Vector = typename VectorOf<T>::Type;

template <class V>
using Lane = std::remove_cvref_t<decltype(V{}[0])>;

template <class T>
inline constexpr int width = vector_bytes / sizeof(T);

// What comparing two vectors gives: all ones or all zeros in each lane.
template <class V>
using Mask = decltype(V{} < V{});

// The bits of each lane, as a number that may wrap.
template <class V>
using Unsigned = Vector<std::make_unsigned_t<Lane<Mask<V>>>>;

template <class V>
inline constexpr bool is_single = sizeof(Lane<V>) == 4;

template <class To, class From>
To bits_as(From value) {
  return __builtin_bit_cast(To, value);
}

template <class T>
inline constexpr hn::ScalableTag<T> lanes_tag;

template <class V>
auto to_highway(V a) {
  return bits_as<hn::Vec<hn::ScalableTag<Lane<V>>>>(a);
}

template <class T>
Vector<T> from_highway(hn::Vec<hn::ScalableTag<T>> a) {
  return bits_as<Vector<T>>(a);
}

template <class T>
Vector<T> load(const T* from) {
  Vector<T> vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class V>
void store(Lane<V>* to, V vector) {
  std::memcpy(to, &vector, sizeof vector);
}

template <class T>
Vector<T> splat(T value) {
  return value - Vector<T>{};  // unlike a sum, this keeps the sign of a zero
}

template <class V>
V infinity() {
  return splat(std::numeric_limits<Lane<V>>::infinity());
}

template <class V>
Mask<V> sign_bits(V a) {
  return bits_as<Mask<V>>(a) & bits_as<Mask<V>>(-V{});
}

template <class V>
V abs(V a) {
  return bits_as<V>(bits_as<Mask<V>>(a) & ~bits_as<Mask<V>>(-V{}));
}

// `a`, negated where `sign` has its sign bit set.
template <class V>
V flip_sign(V a, V sign) {
  return bits_as<V>(bits_as<Mask<V>>(a) ^ sign_bits(sign));
}

// `a` where the mask is set, and +0 elsewhere.
template <class V>
V only(Mask<V> mask, V a) {
  return bits_as<V>(bits_as<Mask<V>>(a) & mask);
}

template <class V>
Mask<V> is_nan(V a) {
  return a != a;  // NOLINT(misc-redundant-expression)
}

template <class V>
Mask<V> is_inf(V a) {
  return abs(a) == infinity<V>();
}

template <class M>
bool any(M mask) {
  using Real = std::conditional_t<is_single<M>, float, double>;
  return !hn::AllFalse(lanes_tag<Real>, hn::MaskFromVec(to_highway(bits_as<Vector<Real>>(mask))));
}

// Calls `redo(lane)` for the few lanes that a vector formula does not cover.
template <class M, class Redo>
void for_set_lanes(M mask, const Redo& redo) {
  if (!any(mask)) [[likely]] {
    return;
  }
#pragma GCC unroll 1
  for (int lane = 0; lane < width<Lane<M>>; ++lane) {
    if (mask[lane] != 0) redo(lane);
  }
}

inline constexpr bool has_multiply_add = HWY_NATIVE_FMA != 0;

// a * b + c, fused where the set can. Only for the insides of an approximated function.
template <class V>
V multiply_add(V a, V b, V c) {
  return from_highway<Lane<V>>(hn::MulAdd(to_highway(a), to_highway(b), to_highway(c)));
}

template <class V>
V sqrt(V a) {
  return from_highway<Lane<V>>(hn::Sqrt(to_highway(a)));
}

// The whole product of each lane's low 32 bits.
inline Vector<std::uint64_t> multiply_low_words(Vector<std::uint64_t> a, Vector<std::uint64_t> b) {
  using Words = Vector<std::uint32_t>;
  return from_highway<std::uint64_t>(
      hn::MulEven(to_highway(bits_as<Words>(a)), to_highway(bits_as<Words>(b))));
}

// The lanes of one half of `a` and of `b`, taken in turn.
template <std::size_t Half, class V>
V zip(V a, V b) {
  constexpr std::size_t count = width<Lane<V>>;
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return __builtin_shufflevector(a, b, (Half * count / 2 + K / 2 + K % 2 * count)...);
  }
  (std::make_index_sequence<count>{});
}

// Every other lane of `a` and then of `b`. It undoes `zip`.
template <std::size_t First, class V>
V unzip(V a, V b) {
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return __builtin_shufflevector(a, b, (First + 2 * K)...);
  }
  (std::make_index_sequence<width<Lane<V>>>{});
}

// One half of the lanes, in double precision.
template <std::size_t Half>
Vector<double> widen(Vector<float> a) {
  const hn::Half<hn::ScalableTag<float>> half;
  const auto part =
      Half == 0 ? hn::LowerHalf(half, to_highway(a)) : hn::UpperHalf(half, to_highway(a));
  return from_highway<double>(hn::PromoteTo(lanes_tag<double>, part));
}

inline Vector<float> narrow(Vector<double> low, Vector<double> high) {
  using Half [[gnu::vector_size(vector_bytes / 2)]] = float;
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return __builtin_shufflevector(__builtin_convertvector(low, Half),
                                   __builtin_convertvector(high, Half), K...);
  }
  (std::make_index_sequence<width<float>>{});
}

// Stores past the cache, at an address that is aligned to a vector.
inline void stream(void* to, Vector<float> vector) {
  hn::Stream(to_highway(vector), lanes_tag<float>, static_cast<float*>(to));
}

inline void finish_streaming() { hwy::FlushStream(); }

}  // namespace arrayport::cpu::AP_SIMD
