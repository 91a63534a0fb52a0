// From types and opcodes that are known at run time to the templates that they choose.
#pragma once

#include <type_traits>

#include "arrayport/sdk/elementwise.hpp"

namespace arrayport::cpu {

// Returns `function(T{})` for the C++ type of `type`. Unlike `with_native` it has no error path,
// whose string handling would be compiled for each instruction set.
template <class Result, class Function>
Result with_element(ElementType type, const Function& function) {
  switch (type) {
#define AP_ROW(number, NAME, name, bytes, kind) \
  case ElementType::name: return function(Native<ElementType::name>{});
    AP_ELEMENT_TYPES(AP_ROW)
#undef AP_ROW
  }
  return {};
}

template <sdk::Elementwise Operation>
using Row = std::integral_constant<sdk::Elementwise, Operation>;

// Returns `function(Row<operation>{})`, or an empty result if the opcode is not elementwise.
template <class Result, class Function>
Result with_row(unsigned opcode, const Function& function) {
  switch (opcode) {
#define AP_ELEMENTWISE(number, name, arity, forms, result, domain) \
  case (number):                                                   \
    return function(Row<sdk::Elementwise::name>{});
#include "arrayport/elementwise.def"
    default: return {};
  }
}

}  // namespace arrayport::cpu
