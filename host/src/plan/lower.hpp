#pragma once

#include <span>

#include "plan/kernel.hpp"
#include "plan/plan.hpp"

namespace arrayport::plan {

// Writes a step for each call, and a program for each piece of a kernel.
Plan lower(const Tape& tape, std::span<const Kernel> kernels);

}  // namespace arrayport::plan
