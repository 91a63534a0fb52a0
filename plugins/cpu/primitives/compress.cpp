#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "kernels/dispatch.hpp"
#include "primitives/primitives.hpp"

namespace arrayport::cpu {
namespace {

constexpr std::int64_t chunk = 32 * 1024;
constexpr std::int64_t word_bits = 64;

// A bit for each of the first logicals, so that a loop need visit only those that are true.
std::uint64_t packed(const std::uint8_t* logicals, std::int64_t count) {
  static_assert(std::endian::native == std::endian::little);
  std::array<std::uint64_t, word_bits / 8> octets{};
  if (count >= word_bits) {
    std::memcpy(octets.data(), logicals, word_bits);
  } else {
    std::memcpy(octets.data(), logicals, count);
  }
  std::uint64_t bits = 0;
  for (std::size_t k = 0; k < octets.size(); ++k) {
    bits |= (octets[k] * 0x0102040810204080U) >> 56U << (8 * k);
  }
  return bits;
}

template <class T, class Source>
void compress(const Job& job, std::size_t mask_slot, const Source& source) {
  const auto* mask = job.data<std::uint8_t>(mask_slot);
  const std::int64_t count = job.extent(0);
  const std::int64_t chunks = divide_up(count, chunk);
  std::vector<std::int64_t> starts(chunks + 1);
  parallel_for(job.threads, chunks, [&](std::int64_t k) {
    std::uint16_t trues = 0;
    for (std::int64_t at = k * chunk, end = std::min(at + chunk, count); at < end; ++at)
      trues += mask[at];
    starts[k + 1] = trues;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  T* output = job.output<T>();
  parallel_for(job.threads, chunks, [&](std::int64_t k) {
    const std::int64_t end = std::min(starts[k + 1], job.length(sdk::Primitive::output));
    for (std::int64_t at = k * chunk, next = starts[k]; next < end; at += word_bits) {
      for (std::uint64_t bits = packed(mask + at, count - at); bits != 0 && next < end;
           bits &= bits - 1) {
        output[next++] = source(at + std::countr_zero(bits));
      }
    }
  });
}

template <class T>
void compress_values(const Job& job) {
  compress<T>(job, sdk::Primitive::extra,
              [input = job.input<T>()](std::int64_t at) { return input[at]; });
}

void compress_positions(const Job& job) {
  compress<std::int64_t>(job, sdk::Primitive::extra, [](std::int64_t at) { return at; });
}

void compress_subscripts(const Job& job) {
  compress<double>(job, sdk::Primitive::input,
                   [](std::int64_t at) { return static_cast<double>(at + 1); });
}

}  // namespace

Task find_compress(const sdk::Primitive& primitive) {
  if (primitive.kind == sdk::PrimitiveKind::find) return compress_subscripts;
  if (primitive.has(AP_COMPRESS_POSITIONS)) return compress_positions;
  return with_element<Task>(primitive.type, []<class T>(T) { return compress_values<T>; });
}

}  // namespace arrayport::cpu
