// The frame around each public operation.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "array/core/internals.hpp"
#include "array/core/observe.hpp"

namespace arrayport {

// Holds the graph's lock. The outermost one also keeps the graph within its bounds, and gives its
// arguments their true types: it records again any that are mispredicted, and narrows them as
// Octave would have.
class Scope {
 public:
  template <class... Rest>
  explicit Scope(const Array& first, const Rest&... rest) : Scope(graph_of(first)) {
    if (!is_outermost()) return;
    bound_holdings();
    admit(first);
    (admit(rest), ...);
  }
  explicit Scope(const Runtime& runtime) : Scope(graph_of(runtime)) {
    if (is_outermost()) bound_holdings();
  }
  // Only locks.
  explicit Scope(graph::Graph& graph) : graph_(graph), lock_(graph.lock()) {
    if (++graph_.open_scopes == 1) graph_.devices.ledger().profiler.forget_current_line();
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { --graph_.open_scopes; }

  bool is_outermost() const { return graph_.open_scopes == 1; }
  void admit(const Array& argument) const;
  // All of that but the narrowing. See provisional.hpp.
  void admit_unsettled(const Array& argument) const;

 private:
  void bound_holdings() const;

  graph::Graph& graph_;
  std::unique_lock<std::recursive_mutex> lock_;
};

// The frame of an operation that reads elements apart from each other, or observes along the way.
// It checks the guards under its arguments first, and the operation must add no guard.
class CheckedScope : Scope {
 public:
  template <class... Arrays>
  explicit CheckedScope(const Arrays&... arguments) : Scope(arguments...) {
    (confirm(arguments), ...);
  }

  // One more argument.
  void admit(const Array& argument) const {
    Scope::admit(argument);
    confirm(argument);
  }
};

// How to record a value again, if a speculation under it proves wrong or it is provisional. Its
// nodes are the arguments.
struct Recipe : graph::Attachment {
  virtual Array make(std::span<const Array> from) const = 0;
};

template <class Function, std::size_t Arity>
struct RecipeOf final : Recipe {
  explicit RecipeOf(Function given) : function(std::move(given)) {}
  Array make(std::span<const Array> from) const override {
    return [&]<std::size_t... K>(std::index_sequence<K...>) { return function(from[K]...); }
    (std::make_index_sequence<Arity>());
  }
  Function function;
};

// Records `function(arguments...)`, and calls it again if a guard under the result fails.
//
// So `function` may branch on recorded types. It captures by value, captures no array, and observes
// none but its arguments. An operation that must observe more is composed from public ones instead.
template <class Function, class... Rest>
Array replayable(Function function, const Array& first, const Rest&... rest) {
  const Scope scope(first, rest...);
  graph::Graph& graph = graph_of(first);
  const std::uint64_t first_new = graph.next_serial();
  Array result = function(first, rest...);
  graph::Node& node = node_of(result);
  if (node.speculative && node.serial >= first_new && scope.is_outermost()) {
    auto recipe = std::make_unique<RecipeOf<Function, 1 + sizeof...(Rest)>>(std::move(function));
    recipe->nodes = {&node_of(first), &node_of(rest)...};
    graph.attach(node, std::move(recipe));
  }
  return result;
}

}  // namespace arrayport
