// The frame around each public operation.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "array/internals.hpp"
#include "array/observe.hpp"

namespace arrayport {

// Holds the graph's lock. The outermost one also keeps the graph within its bounds, and gives its
// arguments their true types: it makes again any that rest on a wrong guess, and narrows them as
// Octave would have.
class Operation {
 public:
  template <class... Rest>
  explicit Operation(const Array& first, const Rest&... rest) : Operation(graph_of(first)) {
    if (!is_outermost()) return;
    bound_holdings();
    admit(first);
    (admit(rest), ...);
  }
  explicit Operation(const Runtime& runtime) : Operation(graph_of(runtime)) {
    if (is_outermost()) bound_holdings();
  }
  // Only locks.
  explicit Operation(graph::Graph& graph) : graph_(graph), lock_(graph.lock()) {
    ++graph_.open_operations;
  }
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation() { --graph_.open_operations; }

  bool is_outermost() const { return graph_.open_operations == 1; }
  void admit(const Array& argument) const;

 private:
  void bound_holdings() const;

  graph::Graph& graph_;
  std::unique_lock<std::recursive_mutex> lock_;
};

// The frame of an operation that reads elements apart from each other, or observes along the way.
// Its arguments rest on no guess, and it must make none.
class Settled : Operation {
 public:
  template <class... Arrays>
  explicit Settled(const Arrays&... arguments) : Operation(arguments...) {
    (confirm(arguments), ...);
  }

  // One more argument.
  void admit(const Array& argument) const {
    Operation::admit(argument);
    confirm(argument);
  }
};

struct Recipe : graph::Recipe {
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

// Records `function(arguments...)`, and calls it again if a guess under the result proves wrong.
//
// So `function` may branch on recorded types. It captures by value, captures no array, and observes
// none but its arguments. An operation that must observe more is composed from public ones instead.
template <class Function, class... Rest>
Array replayable(Function function, const Array& first, const Rest&... rest) {
  const Operation operation(first, rest...);
  graph::Graph& graph = graph_of(first);
  const std::uint64_t first_new = graph.next_serial();
  Array result = function(first, rest...);
  graph::Node& node = node_of(result);
  if (node.guarded && node.serial >= first_new && operation.is_outermost()) {
    auto recipe = std::make_unique<RecipeOf<Function, 1 + sizeof...(Rest)>>(std::move(function));
    recipe->arguments = {&node_of(first), &node_of(rest)...};
    graph.set_recipe(node, std::move(recipe));
  }
  return result;
}

}  // namespace arrayport
