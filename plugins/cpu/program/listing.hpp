// A program as steps on planes, before the planes have a place in memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "assembler/vector_code.hpp"
#include "kernels/kernel_set.hpp"
#include "program/lengths.hpp"

namespace arrayport::cpu {

struct PlaneInfo {
  std::uint32_t lane_bytes;
  bool changes;  // a variable or a mask; every other plane is written by one node
  bool is_uniform = false;
};

struct Node {
  enum class Kind : std::uint8_t {
    pure,    // a function of its inputs and the scalars
    source,  // reads an operand or its position
    effect,  // writes an operand, or a plane that changes
    label,   // the target of the jumps with its `step.slot`
    jump,
  };

  Kind kind;
  Form form;
  Step step;
  std::size_t input_count = 0;
  std::size_t output_count = 0;
  int cost = 1;                      // very roughly, in cycles for four lanes
  std::optional<VectorCode> code{};  // if it stands for a run of nodes, and is to be assembled

  std::span<const PlaneId> inputs() const {
    return code ? std::span(code->inputs) : std::span(step.in).first(input_count);
  }
  std::span<const PlaneId> outputs() const {
    return code ? std::span(code->outputs) : std::span(step.out).first(output_count);
  }
  bool only_computes() const { return kind == Kind::pure || kind == Kind::source; }
};

struct Listing {
  std::vector<PlaneInfo> planes;
  std::vector<Node> prologue;  // the same in every lane, so it runs once
  std::vector<Node> body;
  std::vector<LengthBound> length_bounds;
};

// Splits complex values into planes and turns blocks into masks. The program must be valid.
Listing lower(const ap_program& program, const KernelSet& kernels, Lengths lengths);

// Drops what nothing uses, moves what is uniform into the prologue, and fuses steps.
void optimize(Listing& listing, const KernelSet& kernels);

// Replaces each run of cheap nodes by one that holds their vector code.
void fuse_runs(Listing& listing);

}  // namespace arrayport::cpu
