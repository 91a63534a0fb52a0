// Validation of programs, and of the arguments that they run on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "arrayport/sdk/checked_size.hpp"
#include "arrayport/sdk/program.hpp"

namespace arrayport::sdk {

struct OperandUse {
  Role role = Role::none;
  ElementType type = ElementType::logical;  // u32 for a flag, i64 for a position
  bool operator==(const OperandUse&) const = default;
};

// What a valid program needs at `run`.
struct Signature {
  std::vector<OperandUse> operands;
  std::vector<ElementType> scalars;
  bool reduces = false;
  bool has_barrier = false;
  bool has_bins = false;
};

namespace detail {

class ProgramChecker {
 public:
  explicit ProgramChecker(const ap_program& program) : code_(instructions_of(program)) {
    constexpr std::uint32_t limit = UINT16_MAX;
    if (code_.size() > limit || program.operand_count > limit || program.scalar_count > limit) {
      throw Error(ErrorCode::invalid, "program: more than ", limit, " instructions or slots");
    }
    visible_.resize(code_.size());
    operands_.resize(program.operand_count);
    scalars_.resize(program.scalar_count);
  }

  Signature check() {
    for (at_ = 0; at_ < code_.size(); ++at_) check_instruction(code_[at_]);
    require(blocks_.empty(), "a block is still open");
    Signature signature;
    for (const auto& use : operands_) {
      require(use.has_value(), "an operand is never used");
      signature.operands.push_back(*use);
      signature.reduces |= use->role == Role::fold;
      signature.has_bins |= use->role == Role::bins;
    }
    require(!signature.has_bins || !signature.reduces, "bins stand beside another kind of fold");
    signature.has_barrier = pass_start_ > 0;
    require(!signature.has_barrier || (signature.reduces && !has_ordered_fold_),
            "a barrier needs a fold, and none whose order matters");
    signature.reduces |= signature.has_bins;
    for (const auto& type : scalars_) {
      require(type.has_value(), "a scalar is never used");
      signature.scalars.push_back(*type);
    }
    return signature;
  }

 private:
  using enum ElementType;

  void require(bool holds, std::string_view problem) const {
    if (!holds) throw Error(ErrorCode::invalid, "program: instruction ", at_, ": ", problem);
  }

  void check_instruction(const ap_instruction& instruction) {
    const OpcodeInfo opcode = opcode_info(instruction.opcode);
    if (opcode.name.empty() || instruction.type >= AP_ELEMENT_TYPE_COUNT) {
      throw Error(ErrorCode::unsupported, "program: instruction ", at_, ": unknown opcode ",
                  instruction.opcode, " or type ", instruction.type);
    }
    for (unsigned k = 0; k < opcode.arity; ++k) {
      require(instruction.args[k] < at_ && visible_[instruction.args[k]],
              "an argument is not a visible value");
    }
    for (unsigned k = opcode.arity; k < std::size(instruction.args); ++k) {
      require(instruction.args[k] == 0, "an unused argument is not 0");
    }
    require(types_agree(instruction), "wrong types");
    claim_slot(instruction, opcode.role);
    follow_blocks(instruction.opcode);
    follow_passes(instruction);
    visible_[at_] = opcode.defines_value;
  }

  bool types_agree(const ap_instruction& instruction) const {
    const ElementType type = type_of(instruction);
    const auto from = [&](int k) -> const ap_instruction& { return code_[instruction.args[k]]; };
    const auto arg = [&](int k) { return type_of(from(k)); };
    if (const ElementwiseInfo* row = find_elementwise(instruction.opcode)) {
      if (row->arity == 2 && arg(0) != arg(1)) {
        return row->accepts_wide(arg(0), arg(1)) && type == (arg(0) == f64 ? arg(1) : arg(0));
      }
      return row->accepts(arg(0)) && type == row->result_type(arg(0));
    }
    if (folds_into_bins(instruction.opcode)) {
      return arg(0) == type && arg(1) == i64 && bins_accept(instruction.opcode, type);
    }
    switch (instruction.opcode) {
      case AP_OP_STORE:
      case AP_OP_VARIABLE: return arg(0) == type;
      case AP_OP_INDEX: return type == i64;
      case AP_OP_GATHER: return arg(0) == i64;
      case AP_OP_CAST: return is_complex(type) || !is_complex(arg(0));
      case AP_OP_SELECT: return arg(0) == logical && arg(1) == type && arg(2) == type;
      case AP_OP_FLAG:
      case AP_OP_IF:
      case AP_OP_BREAK: return arg(0) == logical;
      case AP_OP_UNIFORM:
      case AP_OP_NORMAL:
        return kind(type) == ElementKind::real && from(0).opcode == AP_OP_SCALAR && arg(0) == u64;
      case AP_OP_ASSIGN:
        return from(0).opcode == AP_OP_VARIABLE && arg(0) == type && arg(1) == type;
      default:
        return !is_fold(instruction.opcode) ||
               (arg(0) == type && fold_accepts(instruction.opcode, type));
    }
  }

  template <class Use>
  void claim(std::vector<std::optional<Use>>& slots, unsigned slot, Use use, bool shared) const {
    require(slot < slots.size(), "the slot does not exist");
    const auto has_this_slot = [&](const ap_instruction& earlier) {
      return earlier.opcode == code_[at_].opcode && earlier.slot == slot;
    };
    require(!slots[slot] || std::ranges::none_of(code_.first(pass_start_), has_this_slot),
            "the slot belongs to an earlier pass");
    require(!slots[slot] || (shared && *slots[slot] == use), "the slot has another use");
    slots[slot] = use;
  }

  void claim_slot(const ap_instruction& instruction, Role role) {
    ElementType type = type_of(instruction);
    if (instruction.opcode == AP_OP_SCALAR) claim(scalars_, instruction.slot, type, true);
    if (role == Role::none) return;
    if (role == Role::flag) type = u32;
    if (role == Role::position) type = i64;
    const bool writes = role == Role::store || role == Role::fold || role == Role::bins;
    require(!writes || blocks_.empty(), "a store or fold stands inside a block");
    claim(operands_, instruction.slot, OperandUse{role, type}, !writes);
  }

  void follow_blocks(unsigned opcode) {
    const auto opened_by = [&](unsigned opener) {
      return [this, opener](std::size_t start) { return code_[start].opcode == opener; };
    };
    if (opcode == AP_OP_BREAK) {
      require(std::any_of(blocks_.begin(), blocks_.end(), opened_by(AP_OP_LOOP)),
              "a break stands outside every loop");
    }
    if (opcode == AP_OP_ELSE || opcode == AP_OP_END) {
      require(!blocks_.empty() && (opcode == AP_OP_END || opened_by(AP_OP_IF)(blocks_.back())),
              "no matching block is open");
      for (std::size_t k = blocks_.back(); k < at_; ++k) visible_[k] = false;
      blocks_.pop_back();
    }
    if (opcode == AP_OP_IF || opcode == AP_OP_ELSE || opcode == AP_OP_LOOP) blocks_.push_back(at_);
  }

  void follow_passes(const ap_instruction& instruction) {
    if (is_fold(instruction.opcode)) {
      has_ordered_fold_ |= is_ordered(instruction.opcode, type_of(instruction));
      require(pass_start_ == 0 || code_[pass_start_ - 1].slot == AP_AT_EACH_POINT,
              "a fold stands in a pass that runs once for each result");
    }
    if (instruction.opcode != AP_OP_BARRIER) return;
    require(blocks_.empty(), "a barrier stands inside a block");
    require(instruction.slot <= AP_AT_EACH_RESULT, "a barrier has an unknown slot");
    std::fill(visible_.begin(), visible_.end(), false);
    pass_start_ = at_ + 1;
  }

  std::span<const ap_instruction> code_;
  std::size_t at_ = 0;
  std::size_t pass_start_ = 0;
  bool has_ordered_fold_ = false;
  std::vector<bool> visible_;
  std::vector<std::size_t> blocks_;  // where each open block starts
  std::vector<std::optional<OperandUse>> operands_;
  std::vector<std::optional<ElementType>> scalars_;
};

}  // namespace detail

// Throws `unsupported` for an unknown opcode or type, and `invalid` for a malformed program.
inline Signature check_program(const ap_program& program) {
  return detail::ProgramChecker(program).check();
}

// The program of a `map` or `reduce`, or null for any other operation.
inline const ap_program* program_of(const ap_operation& operation) {
  const std::string_view name = operation.name;
  const bool has_program = name == AP_MAP || name == AP_REDUCE;
  return has_program ? static_cast<const ap_program*>(operation.parameters) : nullptr;
}

// Checks the counts, the index space and each operand's reach. `bytes_of(slot)` is the size of that
// operand's buffer.
template <class BytesOf>
void check_arguments(const Signature& signature, const ap_arguments& arguments, BytesOf bytes_of) {
  check_length_equal("operands", signature.operands.size(), arguments.operand_count);
  check_length_equal("scalars", signature.scalars.size(), arguments.scalar_count);
  if (arguments.rank < 1 || arguments.rank > AP_MAX_RANK ||
      arguments.reduced_rank > arguments.rank ||
      (arguments.reduced_rank > 0) != signature.reduces ||
      (signature.has_bins && arguments.reduced_rank != arguments.rank)) {
    throw Error(ErrorCode::invalid, "run: rank ", arguments.rank, " with reduced rank ",
                arguments.reduced_rank, " does not suit the plan");
  }
  const std::span<const std::uint64_t> extents(arguments.extents, arguments.rank);
  if (element_count(extents) == 0) throw Error(ErrorCode::invalid, "run: an extent is 0");

  for (std::size_t slot = 0; slot < signature.operands.size(); ++slot) {
    const auto [role, type] = signature.operands[slot];
    const ap_operand& operand = arguments.operands[slot];
    if (role == Role::position) continue;
    try {
      if (operand.buffer == nullptr) throw Error(ErrorCode::invalid, ": it has no buffer");
      const std::uint64_t length = bytes_of(slot) / size_of(type);
      if (role == Role::bins && operand.length > AP_MAX_BINS) {
        throw Error(ErrorCode::invalid, ": ", operand.length, " bins are more than ", AP_MAX_BINS);
      }
      if (role == Role::gather || role == Role::bins) {
        constexpr std::int64_t unit = 1;
        check_length_at_least("", 1, operand.length);
        check_reach("", operand.offset, {&operand.length, 1}, {&unit, 1}, length);
      } else {
        check_reach("", operand.offset, extents, {operand.strides, arguments.rank}, length);
      }
    } catch (const Error& error) {  // so that the name is built only on failure
      throw Error(error.code(), "operand ", slot, error.what());
    }
  }
}

}  // namespace arrayport::sdk
