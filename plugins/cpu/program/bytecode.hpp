#pragma once

#include <cstdint>
#include <vector>

#include "arrayport/sdk/program_check.hpp"
#include "assembler/assembler.hpp"
#include "kernels/accumulator.hpp"
#include "kernels/kernel_set.hpp"
#include "program/lengths.hpp"

namespace arrayport::cpu {

// A program, ready for the interpreter.
struct Bytecode {
  // A plane's place in a thread's memory.
  struct Home {
    std::int64_t offset;
    std::int64_t stride;
  };

  struct Fold {
    std::uint32_t slot;
    Accumulator accumulator;
  };

  sdk::Signature signature;
  std::vector<Step> prologue;
  std::vector<Step> body;
  MachineCode machine_code;  // of the steps that were assembled
  std::vector<Home> homes;
  std::vector<Fold> folds;
  std::vector<LengthBound> length_bounds;  // it may run only if all are moderate
  std::vector<bool> outlives_a_store;      // by operand: its load is still in use after some store
  std::int64_t plane_bytes = 0;
  std::int64_t widest_total = 0;  // in bytes
  std::int64_t tile_lanes = 0;
  std::int64_t cost = 0;       // very roughly, in cycles for four points
  bool loops = false;          // so it may never end
  bool order_matters = false;  // some fold must take its terms in order
};

// Throws if the program is not valid.
Bytecode compile(const ap_program& program, const KernelSet& kernels, Lengths lengths);

}  // namespace arrayport::cpu
