#include "array/core/scope.hpp"

#include "array/core/observe.hpp"
#include "run/limits.hpp"

namespace arrayport {

void Scope::bound_holdings() const { run::bound_holdings(graph_); }

void Scope::admit(const Array& argument) const {
  admit_unsettled(argument);
  narrow(argument);
}

void Scope::admit_unsettled(const Array& argument) const {
  if (&graph_of(argument) != &graph_) {
    throw Error(ErrorCode::invalid, "the arguments belong to different runtimes");
  }
  if (const auto& data = node_of(argument).data) data->check_not_lost();
  run::bound_size(graph_, node_of(argument));
}

}  // namespace arrayport
