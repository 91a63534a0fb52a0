#pragma once

#include <memory>
#include <span>
#include <vector>

#include "assembler/vector_code.hpp"

namespace arrayport::cpu {

struct MachineCode {
  std::vector<StepFunction> kernels;
  std::shared_ptr<const void> memory;  // in which they lie
};

// False if the build has no assembler, or the system lets this process run no code of its own.
bool can_assemble();

// A kernel for each piece of code, in vectors of 32 bytes (AVX2) or of 64 (AVX-512).
MachineCode assemble(std::span<const VectorCode> pieces, int vector_bytes);

}  // namespace arrayport::cpu
