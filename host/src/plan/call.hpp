#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "arrayport/sdk/primitive.hpp"
#include "arrayport/sdk/routine.hpp"
#include "strided.hpp"

namespace arrayport::plan {

// One of the contract's primitives or routines, as a function from its inputs to one result.
struct Call {
  struct Operand {
    std::optional<std::uint8_t> input;  // none for the result
    Access access{};                    // within that array
    Extent length = 0;                  // for a primitive

    bool operator==(const Operand&) const = default;
  };

  std::variant<sdk::Primitive, sdk::Routine> operation;
  Extents extents;
  boost::container::static_vector<Operand, 5> operands;  // in the contract's order
  std::vector<std::int64_t> scalars{};
  // The call overwrites this input, and so is given a copy. If the input is no operand, that copy
  // is what the result starts as.
  std::optional<std::uint8_t> overwritten{};

  bool operator==(const Call&) const = default;
};

// "sort", for the operation "sort/1".
template <class PrimitiveOrRoutine>
std::string name_of(const PrimitiveOrRoutine& operation) {
  const std::string name = info(operation.kind).name;
  return name.substr(0, name.find('/'));
}

}  // namespace arrayport::plan
