#pragma once

#include <cstddef>
#include <cstdint>

namespace arrayport::cpu {

// Element (line, k) lies `line * line_stride + k * stride` elements after `data`.
struct Lines {
  void* data;
  std::int64_t line_stride;
  std::int64_t stride;
};

// Copies element (line, k) of `source` to element (k, line) of `target`.
void transpose(std::size_t element_bytes, Lines target, Lines source, std::int64_t lines,
               std::int64_t length);

}  // namespace arrayport::cpu
