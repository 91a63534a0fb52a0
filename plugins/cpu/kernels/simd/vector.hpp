// Vectors of the instruction set that this file is compiled for. The headers of this folder are
// compiled once for each set, into the namespace that AP_SIMD names.
#pragma once

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

namespace arrayport::cpu::AP_SIMD {

// AP_INTRINSIC(sqrt_pd) is _mm256_sqrt_pd or its kin, where the set has a full kit.
#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#define AP_INTRINSIC(name) _mm512_##name
#elif defined(__AVX2__)
inline constexpr int vector_bytes = 32;
#define AP_INTRINSIC(name) _mm256_##name
#elif defined(__SSE4_2__)
inline constexpr int vector_bytes = 16;
#define AP_INTRINSIC(name) _mm_##name
#else
inline constexpr int vector_bytes = 16;
#endif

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
#if defined(__AVX512F__)
  if constexpr (is_single<M>) return _mm512_movepi32_mask(bits_as<__m512i>(mask)) != 0;
  return _mm512_movepi64_mask(bits_as<__m512i>(mask)) != 0;
#elif defined(AP_INTRINSIC)
  return AP_INTRINSIC(movemask_ps)(bits_as<Vector<float>>(mask)) != 0;
#else
  const auto halves = bits_as<Vector<std::uint64_t>>(mask);
  return (halves[0] | halves[1]) != 0;
#endif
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

#ifdef __FMA__
inline constexpr bool has_multiply_add = true;
#else
inline constexpr bool has_multiply_add = false;
#endif

// a * b + c, fused where the set can. Only for the insides of an approximated function.
template <class V>
V multiply_add(V a, V b, V c) {
#if defined(__FMA__) && defined(AP_INTRINSIC)
  if constexpr (is_single<V>) {
    return AP_INTRINSIC(fmadd_ps)(a, b, c);
  } else {
    return AP_INTRINSIC(fmadd_pd)(a, b, c);
  }
#else
  return a * b + c;
#endif
}

template <class V>
V sqrt(V a) {
  for (int lane = 0; lane < width<Lane<V>>; ++lane) {
    if constexpr (is_single<V>) {
      a[lane] = __builtin_sqrtf(a[lane]);
    } else {
      a[lane] = __builtin_sqrt(a[lane]);
    }
  }
  return a;
}

// The whole product of each lane's low 32 bits.
inline Vector<std::uint64_t> multiply_low_words(Vector<std::uint64_t> a, Vector<std::uint64_t> b) {
#if defined(__AVX512F__)
  return bits_as<decltype(a)>(
      _mm512_maskz_mul_epu32(0xFF, bits_as<__m512i>(a), bits_as<__m512i>(b)));
#elif defined(AP_INTRINSIC)
  using Native = decltype(AP_INTRINSIC(set1_epi32)(0));
  return bits_as<decltype(a)>(AP_INTRINSIC(mul_epu32)(bits_as<Native>(a), bits_as<Native>(b)));
#else
  return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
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
#if defined(__AVX512F__)
  return _mm512_maskz_cvtps_pd(0xFF, _mm512_maskz_extractf32x8_ps(0xFF, a, Half));
#elif defined(__AVX2__)
  return _mm256_cvtps_pd(_mm256_extractf128_ps(a, Half));
#else
  return Vector<double>{a[2 * Half], a[2 * Half + 1]};
#endif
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
#ifdef AP_INTRINSIC
  AP_INTRINSIC(stream_ps)(static_cast<float*>(to), vector);
#else
  store(static_cast<float*>(to), vector);
#endif
}

inline void finish_streaming() {
#ifdef AP_INTRINSIC
  _mm_sfence();
#endif
}

}  // namespace arrayport::cpu::AP_SIMD
