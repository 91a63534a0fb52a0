#pragma once

#include <string>

#include "graph/kernel.hpp"

namespace arrayport::graph {

// A kernel as text: its index space, then one line per instruction.
std::string listing_of(const Kernel& kernel);

}  // namespace arrayport::graph
