// Works out single numbers, and makes short copies, without a kernel. A launch costs as much as ten
// of an interpreter's operations, and programs ask about single numbers between most of their
// steps.
#pragma once

#include <optional>

#include "graph/graph.hpp"

namespace arrayport::graph {

struct Reckoning {
  std::optional<ap_scalar> number;  // none if it takes a kernel
  Nodes prerequisites;              // after storing these, it may not
};

// For a node with one element. It gives a number only while the CPU provider is selected, and only
// by operations that are exact, so that no kernel could give another.
Reckoning reckon(Graph& graph, Node& node);

// These write to `target` from an element on, or else return false and leave that to a kernel.
bool put_number(Graph& graph, device::Data& target, std::int64_t position, ElementType type,
                const ap_scalar& number);
bool put_short_copy(Graph& graph, device::Data& target, std::int64_t position, const Node& source);

}  // namespace arrayport::graph
