#pragma once

#include "plan/plan.hpp"

namespace arrayport::plan {

// Says when each buffer is allocated, complete and released, so that a chain of steps takes turns
// in the same memory.
Plan assign_lifetimes(Plan plan);

}  // namespace arrayport::plan
