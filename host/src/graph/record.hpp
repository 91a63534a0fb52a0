// Makes nodes. Types and shapes are already decided, and nothing is computed.
// The caller holds each result before it does anything else with the graph.
#pragma once

#include <memory>
#include <span>

#include "graph/graph.hpp"

namespace arrayport::graph {

Node* record_stored(Graph& graph, ElementType type, const Shape& shape,
                    std::unique_ptr<device::Data> data);
Node* record_constant(Graph& graph, ElementType type, const Shape& shape, ap_scalar value);
// i64, counted from 0.
Node* record_position(Graph& graph, const Shape& shape);
Node* record_symbol(Graph& graph, ElementType type, std::uint64_t instruction,
                    Node* is_kept_complex = nullptr);
// Reserves its counters now, so that it does not matter when it is computed.
Node* record_draw(Graph& graph, unsigned opcode, ElementType type, const Shape& shape);

Node* record_view(Graph& graph, Node& source, const Shape& shape, Strided map);
// `indices` is i64, counted from 0. `source` is not empty unless `indices` is.
Node* record_gather(Graph& graph, Node& source, Node& indices);

// `first` and `second` have one type, and neither is empty.
Node* record_concatenate(Graph& graph, Node& first, Node& second, Axis axis);

Node* record_apply(Graph& graph, unsigned opcode, ElementType type, const Shape& shape,
                   std::span<Node* const> inputs);
Node* record_guard(Graph& graph, Node& value, Node& failure);

// An input seen as inner x reduced x outer, of which the middle, at least 1 long, is folded.
struct ReducedExtents {
  Extent inner;
  Extent reduced;
  Extent outer;
};
Node* record_reduce(Graph& graph, unsigned opcode, Node& input, const Shape& shape,
                    ReducedExtents extents);

// Folds each of `terms` into the one of `bins` that its i64 place names. Both have one count.
Node* record_bins(Graph& graph, unsigned opcode, Node& terms, Node& places, Extent bins);

// No input is speculative or empty, unless the result is empty.
Node* record_call(Graph& graph, plan::Call call, ElementType type, const Shape& shape,
                  std::span<Node* const> inputs);

}  // namespace arrayport::graph
