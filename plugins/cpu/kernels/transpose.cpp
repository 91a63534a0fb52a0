#include "kernels/transpose.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "buffer.hpp"

namespace arrayport::cpu {
namespace {

// Memory sets the pace here, so the vectors that every processor has are wide enough.
constexpr std::int64_t vector_bytes = 16;

template <class T>
class Transposition {
 public:
  Transposition(Lines target, Lines source) : target_(target), source_(source) {}

  void run(std::int64_t lines, std::int64_t length) const {
    const bool dense = source_.stride == 1 && target_.stride == 1;
    const std::int64_t whole_length = dense ? length - length % side : 0;
    const std::int64_t whole_lines = whole_length > 0 ? lines - lines % side : 0;
    for (std::int64_t first = 0; first < whole_lines; first += band) {
      const std::int64_t last = std::min(first + band, whole_lines);
      for (std::int64_t k = 0; k < whole_length; k += side) {
        for (std::int64_t line = first; line < last; line += side) {
          // Lines that are far apart are too short for the processor to learn to fetch them.
          if (k % band == 0) prefetch(line + band, std::min(line + band + side, lines), k);
          copy_square(line, k);
        }
      }
    }
    copy_elements(0, whole_lines, whole_length, length);
    copy_elements(whole_lines, lines, 0, length);
  }

 private:
  static constexpr std::int64_t side = vector_bytes / sizeof(T);
  static constexpr std::int64_t band = cache_line / sizeof(T);  // lines that fill a target's line

  static T* at(const Lines& lines, std::int64_t line, std::int64_t k) {
    return static_cast<T*>(lines.data) + line * lines.line_stride + k * lines.stride;
  }

  void prefetch(std::int64_t first, std::int64_t last, std::int64_t k) const {
    for (std::int64_t line = first; line < last; ++line) __builtin_prefetch(at(source_, line, k));
  }

  template <std::size_t Start, class Vector, std::size_t... K>
  static Vector zip(Vector a, Vector b, std::index_sequence<K...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (Start + K / 2 + K % 2 * side)...);
  }

  // Each round zips the first half of the lines with the second.
  void copy_square(std::int64_t line, std::int64_t k) const {
    if constexpr (side == 1) {
      *at(target_, k, line) = *at(source_, line, k);
    } else {
      using Vector [[gnu::vector_size(vector_bytes)]] = T;
      struct Line {
        Vector lanes;
      };
      constexpr std::make_index_sequence<side> lanes;
      std::array<Line, side> square;
      for (int i = 0; i < side; ++i)
        std::memcpy(&square[i], at(source_, line + i, k), vector_bytes);
      for (int width = 1; width < side; width *= 2) {
        const std::array<Line, side> old = square;
        for (int i = 0; i < side / 2; ++i) {
          square[2 * i].lanes = zip<0>(old[i].lanes, old[i + side / 2].lanes, lanes);
          square[2 * i + 1].lanes = zip<side / 2>(old[i].lanes, old[i + side / 2].lanes, lanes);
        }
      }
      for (int i = 0; i < side; ++i)
        std::memcpy(at(target_, k + i, line), &square[i], vector_bytes);
    }
  }

  // The longer side makes the inner loop.
  void copy_elements(std::int64_t first_line, std::int64_t lines, std::int64_t first_k,
                     std::int64_t length) const {
    if (lines - first_line > length - first_k) {
      for (std::int64_t k = first_k; k < length; ++k) {
        copy_run(at(target_, k, first_line), target_.stride, at(source_, first_line, k),
                 source_.line_stride, lines - first_line);
      }
    } else {
      for (std::int64_t line = first_line; line < lines; ++line) {
        copy_run(at(target_, first_k, line), target_.line_stride, at(source_, line, first_k),
                 source_.stride, length - first_k);
      }
    }
  }

  static void copy_run(T* to, std::int64_t to_stride, const T* from, std::int64_t from_stride,
                       std::int64_t count) {
#pragma GCC unroll 4
    for (std::int64_t k = 0; k < count; ++k) {
      std::memcpy(to + k * to_stride, from + k * from_stride, sizeof(T));
    }
  }

  Lines target_;
  Lines source_;
};

}  // namespace

void transpose(std::size_t element_bytes, Lines target, Lines source, std::int64_t lines,
               std::int64_t length) {
  const auto run = [&]<class T>(T) { Transposition<T>(target, source).run(lines, length); };
  switch (element_bytes) {
    case 1: return run(std::uint8_t{});
    case 2: return run(std::uint16_t{});
    case 4: return run(std::uint32_t{});
    case 8: return run(std::uint64_t{});
    default: return run(std::array<std::uint64_t, 2>{});
  }
}

}  // namespace arrayport::cpu
