#include "arrayport/error.hpp"
#include "assembler/assembler.hpp"

namespace arrayport::cpu {

bool can_assemble() { return false; }

MachineCode assemble(std::span<const VectorCode> /*pieces*/, int /*vector_bytes*/) {
  throw Error(ErrorCode::unsupported, "this build has no assembler");
}

}  // namespace arrayport::cpu
