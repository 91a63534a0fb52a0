// Every row of the elementwise table on one element. Each row is an overload set of its name, such
// as `reference::mod(a, b)`; `apply<Elementwise::mod>(a, b)` reaches it from the table.
#pragma once

#include "arrayport/reference/cast.hpp"
#include "arrayport/reference/complex.hpp"
#include "arrayport/reference/integer.hpp"
#include "arrayport/reference/random.hpp"
#include "arrayport/reference/real.hpp"
#include "arrayport/reference/special.hpp"
#include "arrayport/reference/wide.hpp"
#include "arrayport/sdk/elementwise.hpp"

namespace arrayport::reference {

template <sdk::Elementwise Operation>
struct Definition;

#define AP_ELEMENTWISE(opcode, name, arity, forms, result, domain) \
  template <>                                                      \
  struct Definition<sdk::Elementwise::name> {                      \
    template <class... Args>                                       \
    static constexpr auto apply(Args... args) {                    \
      return reference::name(args...);                             \
    }                                                              \
  };
#include "arrayport/elementwise.def"

// The arguments must be of a form that the row takes.
template <sdk::Elementwise Operation, Element... Args>
constexpr auto apply(Args... args) {
  return Definition<Operation>::apply(args...);
}

}  // namespace arrayport::reference
