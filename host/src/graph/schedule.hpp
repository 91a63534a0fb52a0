// Turns pending nodes into launches.
#pragma once

#include <functional>
#include <string>

#include "graph/graph.hpp"

namespace arrayport::graph {

// Leaves each node stored, in a buffer of its own, or mispredicted.
void store(Graph& graph, Nodes nodes);

// Whether a write may take several launches, and so be left half done by a fault.
enum class Cuts : std::uint8_t { allowed, forbidden };

// Writes the elements of `value`, or its one element, to the positions of `region` in `target`.
// `value` is not speculative, and does not read `target`.
void write(Graph& graph, device::Data& target, const Strided& region, Node& value,
           Cuts cuts = Cuts::allowed);

class Fusion;

// Runs the kernel that `compose` writes, which it may be asked for more than once. Returns whether
// that raised the flag.
bool run_kernel(Graph& graph, Extent count, const std::function<void(Fusion&)>& compose);

// Whether any element of an unguarded logical node is true. Waits for the answer.
bool is_true_anywhere(Graph& graph, Node& condition);

// The kernels that `store` would launch.
std::string explain(Graph& graph, Node& node);

}  // namespace arrayport::graph
