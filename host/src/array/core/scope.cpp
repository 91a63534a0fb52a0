#include "array/core/scope.hpp"

#include "array/core/observe.hpp"
#include "graph/bounds.hpp"

namespace arrayport {

void Scope::bound_holdings() const { graph::bound_holdings(graph_); }

void Scope::admit(const Array& argument) const {
  if (&graph_of(argument) != &graph_) {
    throw Error(ErrorCode::invalid, "the arguments belong to different runtimes");
  }
  if (const auto& data = node_of(argument).data) data->check_not_lost();
  graph::bound_size(graph_, node_of(argument));
  narrow(argument);
}

}  // namespace arrayport
