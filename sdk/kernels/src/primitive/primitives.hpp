// The primitives, each as a sequence of launches, beside the most workspace that it takes.
#pragma once

#include <algorithm>
#include <optional>

#include "arrayport/sdk/primitive.hpp"
#include "pipeline.hpp"

namespace arrayport::kernels {

// An array seen as inner x length x outer.
struct Lines {
  std::uint64_t inner;
  std::uint64_t length;
  std::uint64_t outer;

  Lines with_length(std::uint64_t other) const { return {inner, other, outer}; }
  std::uint64_t count() const { return inner * length * outer; }
};

// Calls `launch(first, last)` on each stretch of serial work, in order.
void in_stretches(std::uint64_t length, std::uint64_t stretch, const auto& launch) {
  for (std::uint64_t first = 0; first < length; first += stretch) {
    launch(first, std::min(first + stretch, length));
  }
}

// A line up to this long is taken in order wherever the order shows, and so has Octave's bits.
inline constexpr std::uint64_t short_line = 256;

void scan(Pipeline& pipeline, ElementType type, unsigned fold, Span input, Span output,
          Lines lines);
std::uint64_t scan_bytes(const Target& target, ElementType type, std::uint64_t points);

void recurrence(Pipeline& pipeline, ElementType type, Span input, Span output, Span terms,
                std::uint64_t order, Lines lines);
std::uint64_t recurrence_bytes(const Target& target, ElementType type, std::uint64_t points);

// Up to `room` outputs, from `count` inputs.
struct Transfer {
  Span input;
  Span output;
  std::uint64_t count;
  std::uint64_t room;
};

void compress(Pipeline& pipeline, const sdk::Primitive& primitive, const Transfer& data, Span mask);
std::uint64_t compress_bytes(const Target& target, std::uint64_t points);

void scatter(Pipeline& pipeline, const sdk::Primitive& primitive, const Transfer& data,
             Span indices);
std::uint64_t scatter_bytes(const sdk::Primitive& primitive);

// What is wanted of a sort.
struct Sorted {
  std::optional<Span> keys;
  std::optional<Span> order;  // i64
};

void sort(Pipeline& pipeline, ElementType type, bool descending, Span input, const Sorted& result,
          std::uint64_t length, std::uint64_t segments);
std::uint64_t sort_bytes(const Target& target, const sdk::Primitive& primitive);

void convolve(Pipeline& pipeline, const sdk::Primitive& primitive, const ap_arguments& arguments,
              const std::vector<Span>& operands);

}  // namespace arrayport::kernels
