#pragma once

#include <cstdint>
#include <vector>

#include "arrayport/sdk/program_check.hpp"

namespace arrayport::kernels {

// The workspace of each fold, for the results of a reduction's first stage.
inline constexpr std::uint64_t partial_bytes = 256 << 10;
// The same for a fold into bins, which has a set of them for each group.
inline constexpr std::uint64_t bin_set_bytes = 8 << 20;

inline bool is_draw(unsigned opcode) { return opcode == AP_OP_UNIFORM || opcode == AP_OP_NORMAL; }

// A valid program, and the facts about it that shape its launches.
struct Program {
  struct Fold {
    std::size_t slot;
    unsigned opcode;
    ElementType type;
  };

  explicit Program(const ap_program& given)
      : code(given.instructions, given.instructions + given.instruction_count),
        signature(sdk::check_program(given)) {
    for (const ap_instruction& instruction : code) {
      const ElementType type = sdk::type_of(instruction);
      const sdk::Role role = sdk::opcode_info(instruction.opcode).role;
      has_blocks |= instruction.opcode == AP_OP_END;
      has_draws |= is_draw(instruction.opcode);
      if (role == sdk::Role::load || role == sdk::Role::store || role == sdk::Role::fold ||
          role == sdk::Role::bins) {
        widest_element = std::max(widest_element, size_of(type));
      }
      if (role == sdk::Role::bins) {
        folds.push_back({instruction.slot, sdk::fold_of_bins(instruction.opcode), type});
      }
      if (role != sdk::Role::fold) continue;
      folds.push_back({instruction.slot, instruction.opcode, type});
      is_ordered |= sdk::is_ordered(instruction.opcode, type);
      folds_pairs |= sdk::folds_pairs(instruction.opcode);
    }
  }

  // Unrolling multiplies the code and the registers, which only a small kernel can afford.
  bool is_small() const {
    return signature.operands.size() <= 8 && code.size() <= 128 && !has_blocks;
  }

  std::uint64_t bytes_per_fold() const {
    return signature.has_bins ? bin_set_bytes : partial_bytes;
  }
  std::uint64_t workspace_bytes() const { return folds.size() * bytes_per_fold(); }

  std::vector<ap_instruction> code;
  sdk::Signature signature;
  std::vector<Fold> folds;
  std::size_t widest_element = 1;  // of those that move to or from memory
  bool has_blocks = false;
  bool has_draws = false;
  bool is_ordered = false;
  bool folds_pairs = false;
};

}  // namespace arrayport::kernels
