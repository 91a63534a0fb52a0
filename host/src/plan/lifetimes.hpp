#pragma once

#include "plan/plan.hpp"

namespace arrayport::plan {

// Says when each buffer is allocated, complete and released, so that a chain of steps takes turns
// in the same memory. A map writes its result over an input that it is the last to read.
Plan assign_lifetimes(Plan plan, const Target& target);

}  // namespace arrayport::plan
