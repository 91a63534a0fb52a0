#pragma once

#include "graph/node.hpp"

namespace arrayport::graph {

// Whether a new node's form proves that no element is below zero, so that its sqrt needs no guard.
bool is_never_negative(const Node& node);

}  // namespace arrayport::graph
