// The instruction lists of `map` and `reduce`, and a way to write them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "arrayport/sdk/elementwise.hpp"

namespace arrayport::sdk {

// The index of the instruction that defines a value.
using Value = std::uint16_t;

constexpr ElementType type_of(const ap_instruction& instruction) {
  return static_cast<ElementType>(instruction.type);
}

constexpr bool is_fold(unsigned opcode) {
  return opcode >= AP_OP_FOLD_SUM && opcode <= AP_OP_FOLD_MAXIMUM;
}

// Whether a fold's result depends on the order of its terms by more than rounding.
constexpr bool is_ordered(unsigned fold, ElementType type) {
  return fold == AP_OP_FOLD_PRODUCT || (fold == AP_OP_FOLD_SUM && is_signed_integer(type));
}

constexpr bool fold_accepts(unsigned fold, ElementType type) {
  const bool is_arithmetic = fold == AP_OP_FOLD_SUM || fold == AP_OP_FOLD_PRODUCT;
  return is_fold(fold) && (is_arithmetic ? type != ElementType::logical : !is_complex(type));
}

// The elementwise operation that a fold repeats.
constexpr Elementwise combiner_of(unsigned fold) {
  using enum Elementwise;
  return std::array{add, multiply, minimum, maximum}.at(fold - AP_OP_FOLD_SUM);
}

enum class Role : std::uint8_t { none, load, store, position, gather, flag, fold };

struct OpcodeInfo {
  std::string_view name;  // empty for an unknown opcode
  unsigned arity = 0;
  Role role = Role::none;  // of the operand in its slot
  bool defines_value = true;
};

inline constexpr std::array<OpcodeInfo, AP_OP_FOLD_MAXIMUM + 1> structural_opcodes{{
    {"load", 0, Role::load},
    {"store", 1, Role::store, false},
    {"scalar", 0},
    {"index", 0, Role::position},
    {"gather", 1, Role::gather},
    {"cast", 1},
    {"select", 3},
    {"flag", 1, Role::flag, false},
    {"uniform", 1, Role::position},
    {"normal", 1, Role::position},
    {"variable", 1},
    {"assign", 2, Role::none, false},
    {"if", 1, Role::none, false},
    {"else", 0, Role::none, false},
    {"loop", 0, Role::none, false},
    {"break", 1, Role::none, false},
    {"end", 0, Role::none, false},
    {"fold_sum", 1, Role::fold, false},
    {"fold_product", 1, Role::fold, false},
    {"fold_minimum", 1, Role::fold, false},
    {"fold_maximum", 1, Role::fold, false},
}};

constexpr OpcodeInfo opcode_info(unsigned opcode) {
  if (opcode < structural_opcodes.size()) return structural_opcodes[opcode];
  const ElementwiseInfo* row = find_elementwise(opcode);
  return row != nullptr ? OpcodeInfo{row->name, row->arity} : OpcodeInfo{};
}

inline std::span<const ap_instruction> instructions_of(const ap_program& program) {
  return {program.instructions, program.instruction_count};
}

template <Element T>
ap_scalar to_scalar(T value) {
  ap_scalar scalar{};
  std::memcpy(&scalar, &value, sizeof value);
  return scalar;
}

template <Element T>
T from_scalar(const ap_scalar& scalar) {
  T value{};
  std::memcpy(static_cast<void*>(&value), &scalar, sizeof value);
  return value;
}

// Writes a program. Operand and scalar slots are numbered in the order that they are asked for.
class ProgramBuilder {
 public:
  // Takes a new slot if the opcode uses one.
  Value add(unsigned opcode, ElementType type, std::initializer_list<Value> args = {}) {
    if (opcode == AP_OP_SCALAR) return add_at(scalar_count_++, opcode, type, args);
    const bool has_operand = opcode_info(opcode).role != Role::none;
    return add_at(has_operand ? operand_count_++ : 0, opcode, type, args);
  }

  // Uses a slot that an earlier instruction took.
  Value add_at(unsigned slot, unsigned opcode, ElementType type,
               std::initializer_list<Value> args = {}) {
    ap_instruction instruction{static_cast<std::uint16_t>(opcode),
                               static_cast<std::uint16_t>(type),
                               static_cast<std::uint16_t>(slot),
                               {}};
    std::copy_n(args.begin(), std::min<std::size_t>(args.size(), 3), instruction.args);
    instructions_.push_back(instruction);
    return static_cast<Value>(instructions_.size() - 1);
  }

  ElementType type(Value value) const { return type_of(instructions_[value]); }

  // Valid until the builder changes.
  ap_program program() const {
    return {sizeof(ap_program), static_cast<std::uint32_t>(instructions_.size()),
            instructions_.data(), operand_count_, scalar_count_};
  }

  void clear() {
    instructions_.clear();
    operand_count_ = scalar_count_ = 0;
  }

 private:
  std::vector<ap_instruction> instructions_;
  std::uint32_t operand_count_ = 0;
  std::uint32_t scalar_count_ = 0;
};

}  // namespace arrayport::sdk
