// Straight-line code on vectors of one real type. It is what the assembler takes in place of a run
// of cheap steps, whose values then stay in registers and are never written to planes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/step.hpp"

namespace arrayport::cpu {

// A logical value is a mask: a lane of all ones or all zeros.
struct VectorOp {
  using Value = std::uint32_t;  // the place of the operation that gives it

  enum class Code : std::uint8_t {
    constant,      // `detail` is the bits of a double
    load_uniform,  // `detail` counts the inputs
    load,
    load_logical,
    store,  // `detail` counts the outputs
    store_logical,
    spill,  // `detail` counts slots on the stack
    reload,
    add,
    subtract,
    multiply,
    divide,
    sqrt,
    round,  // `detail` is a Rounding
    bit_and,
    bit_or,
    bit_xor,
    and_not,  // ~a & b
    compare,  // `detail` is a Comparison
    blend,    // a ? b : c
    choose,   // compare(a, b) ? c : d
  };

  // Both are numbered as x86 numbers them.
  enum Rounding : std::uint8_t { down = 9, up = 10, toward_zero = 11 };
  enum Comparison : std::uint8_t {
    equal = 0,
    unordered = 3,
    not_equal = 4,
    less = 17,
    less_equal = 18,
  };

  Code code;
  std::uint8_t arity = 0;
  std::uint8_t vector = 0;  // which of an unrolled trip's vectors it works on
  std::array<Value, 4> args{};
  std::uint64_t detail = 0;

  std::span<Value> arguments() { return {args.data(), arity}; }
  std::span<const Value> arguments() const { return {args.data(), arity}; }
  bool is_store() const { return code == Code::store || code == Code::store_logical; }

  friend bool operator==(const VectorOp&, const VectorOp&) = default;
};

struct VectorCode {
  std::int64_t lane_bytes = 0;
  std::vector<VectorOp> operations;
  std::vector<PlaneId> inputs;
  std::vector<PlaneId> outputs;  // they share no memory with the inputs, except for a variable's
};

}  // namespace arrayport::cpu
