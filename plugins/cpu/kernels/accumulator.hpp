#pragma once

#include <cstdint>

#include "arrayport/element_type.hpp"

namespace arrayport::cpu {

// The life of a fold's running totals, `count` at a time.
struct Accumulator {
  std::int64_t bytes;  // of one total
  void (*start)(void* totals, std::int64_t count);
  void (*merge)(void* totals, const void* later, std::int64_t count);
  void (*finish)(void* target, std::int64_t stride, const void* totals, std::int64_t count);
};

Accumulator find_accumulator(unsigned opcode, ElementType type);

}  // namespace arrayport::cpu
