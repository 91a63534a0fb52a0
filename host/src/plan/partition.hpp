#pragma once

#include <vector>

#include "plan/kernel.hpp"

namespace arrayport::plan {

// Chooses which values go to memory, and which kernel writes each. The kernels are in the order
// that they run in. Work that nothing asks for is in none of them.
std::vector<Kernel> partition(const Tape& tape, const Target& target);

}  // namespace arrayport::plan
