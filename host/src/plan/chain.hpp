#pragma once

#include "plan/plan.hpp"

namespace arrayport::plan {

// Makes one kernel of a reduction and the steps that follow from it, as in x ./ sum(x). They become
// its passes, and each column goes through all of them while it is in fast memory.
Plan chain_passes(Plan plan, const Target& target);

}  // namespace arrayport::plan
