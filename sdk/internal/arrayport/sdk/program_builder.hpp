#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "arrayport/sdk/program.hpp"

namespace arrayport::sdk {

// Writes a program. Operand and scalar slots are numbered in the order that they are asked for.
class ProgramBuilder {
 public:
  ProgramBuilder() { instructions_.reserve(usual_length); }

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

  // Adds the instructions of a pass, with new slots. `on_slot(is_scalar, old)` is called as each is
  // taken.
  template <class OnSlot>
  void append(std::span<const ap_instruction> code, const Pass& pass, const OnSlot& on_slot) {
    const std::size_t start = instructions_.size();
    std::map<std::pair<bool, unsigned>, unsigned> new_slots;
    for (ap_instruction instruction : code.subspan(pass.first, pass.end - pass.first)) {
      const OpcodeInfo opcode = opcode_info(instruction.opcode);
      for (Value& arg : std::span(instruction.args).first(opcode.arity)) {
        arg = static_cast<Value>(arg - pass.first + start);
      }
      if (const bool is_scalar = instruction.opcode == AP_OP_SCALAR;
          is_scalar || opcode.role != Role::none) {
        std::uint32_t& count = is_scalar ? scalar_count_ : operand_count_;
        const auto [slot, is_new] = new_slots.try_emplace({is_scalar, instruction.slot}, count);
        if (is_new) {
          on_slot(is_scalar, instruction.slot);
          ++count;
        }
        instruction.slot = static_cast<std::uint16_t>(slot->second);
      }
      instructions_.push_back(instruction);
    }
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
  static constexpr std::size_t usual_length = 64;

  std::vector<ap_instruction> instructions_;
  std::uint32_t operand_count_ = 0;
  std::uint32_t scalar_count_ = 0;
};

}  // namespace arrayport::sdk
