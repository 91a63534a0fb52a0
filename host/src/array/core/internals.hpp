// The way between the public handles and the graph.
#pragma once

#include <memory>
#include <utility>

#include "arrayport/array.hpp"
#include "graph/graph.hpp"

namespace arrayport {

using GraphPointer = std::shared_ptr<graph::Graph>;

struct Internals {
  static const GraphPointer& graph(const Runtime& runtime) { return runtime.graph_; }
  static const GraphPointer& graph(const Array& x) { return x.graph_; }
  static graph::Node*& node(const Array& x) { return x.node_; }
  static Array array(const GraphPointer& graph, graph::Node* node) { return {graph, node}; }
  static Runtime runtime(const GraphPointer& graph) { return Runtime(graph); }
};

// The rest of this file needs the graph's lock. An `Owner` is a runtime or one of its arrays.

template <class Owner>
graph::Graph& graph_of(const Owner& owner) {
  return *Internals::graph(owner);
}

template <class Owner>
Array hold(const Owner& owner, graph::Node* node) {
  return Internals::array(Internals::graph(owner), node);
}

inline graph::Node& node_of(const Array& x) { return *Internals::node(x); }

// The type as recorded. A real type may be speculative, and a complex one may narrow.
inline ElementType type_of(const Array& x) { return node_of(x).type; }
inline bool is_complex(const Array& x) { return is_complex(type_of(x)); }
inline bool is_integer(const Array& x) { return is_integer(type_of(x)); }
inline bool is_logical(const Array& x) { return type_of(x) == ElementType::logical; }

}  // namespace arrayport
