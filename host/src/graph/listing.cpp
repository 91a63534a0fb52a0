#include "graph/listing.hpp"

#include <sstream>

namespace arrayport::graph {

std::string listing_of(const Kernel& kernel) {
  std::ostringstream text;
  text << (kernel.reduced_rank() > 0 ? "reduce" : "map") << " over ";
  for (std::size_t axis = 0; axis < kernel.extents().size(); ++axis) {
    if (axis > 0) text << (axis == kernel.reduced_rank() ? " for each of " : "x");
    text << kernel.extents()[axis];
  }
  text << '\n';

  const ap_program program = kernel.program();
  for (std::size_t at = 0; at < program.instruction_count; ++at) {
    const ap_instruction& instruction = program.instructions[at];
    const sdk::OpcodeInfo opcode = sdk::opcode_info(instruction.opcode);
    text << "  ";
    if (opcode.defines_value) text << 'v' << at << ": " << sdk::type_of(instruction) << " = ";
    text << opcode.name;
    if (opcode.role != sdk::Role::none || instruction.opcode == AP_OP_SCALAR) {
      text << " #" << instruction.slot;
    }
    for (unsigned k = 0; k < opcode.arity; ++k) text << " v" << instruction.args[k];
    text << '\n';
  }
  return text.str();
}

}  // namespace arrayport::graph
