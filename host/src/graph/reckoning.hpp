// Works out single numbers without a kernel. A launch costs as much as ten of an interpreter's
// operations, and programs ask about single numbers between most of their steps.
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

// Whether `put_number` can write to `target` as it stands.
bool can_put_number(Graph& graph, const device::Data& target);
void put_number(Graph& graph, device::Data& target, ElementType type, std::int64_t position,
                const ap_scalar& number);

}  // namespace arrayport::graph
