#pragma once

#include <string>

#include "plan/plan.hpp"

namespace arrayport::plan {

// Each step in words: what it covers, reads and writes, and then a kernel's instructions.
std::string explain(const Plan& plan);

}  // namespace arrayport::plan
