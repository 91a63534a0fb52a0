// What the form of a new node proves about its elements, so that no kernel has to check it.
#pragma once

#include "graph/node.hpp"

namespace arrayport::graph {

// Its square root then needs no guard.
bool is_never_negative(const Node& node);
// It can then stand for a logical.
bool is_never_nan(const Node& node);

}  // namespace arrayport::graph
