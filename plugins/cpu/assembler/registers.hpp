#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assembler/vector_code.hpp"

namespace arrayport::cpu {

// An operation whose arguments are registers. Its result may be in one of them.
struct Instruction {
  VectorOp operation;
  std::uint32_t result;
};

// One trip of a loop, over several vectors.
struct Trip {
  std::vector<Instruction> instructions;
  std::uint32_t stack_slots = 0;
};

// How many vectors a trip should take, a power of two: enough to hide the latency of a chain, if
// the registers hold them.
int vectors_per_trip(std::span<const VectorOp> operations, int registers);

// Interleaves the work on `vectors` vectors, and gives each value a register.
Trip allocate_registers(std::span<const VectorOp> operations, int vectors, int registers);

}  // namespace arrayport::cpu
