// The elementwise table, as C++ data.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "arrayport/element_type.hpp"

namespace arrayport::sdk {

enum class Elementwise : std::uint16_t {
#define AP_ELEMENTWISE(opcode, name, arity, forms, result, domain) name = (opcode),
#include "arrayport/elementwise.def"
};

enum class ResultRule : std::uint8_t { same, logical, part, complex };

// The real arguments that give a real result.
enum class Domain : std::uint8_t {
  all,
  from_zero,
  from_minus_one,
  from_one,
  within_one,
  whole_exponent,  // or a base that is not negative
  positive_gamma,
};

struct ElementwiseInfo {
  Elementwise operation;
  std::string_view name;
  unsigned arity;
  std::string_view forms;
  ResultRule result;
  Domain domain;
  unsigned cost;
  bool is_exact;

  constexpr bool has_form(char letter) const {
    for (const char form : forms) {
      if (form == letter) return true;
    }
    return false;
  }

  constexpr bool accepts(ElementType type) const {
    return has_form("LIIRC"[static_cast<int>(kind(type))]);
  }

  // Whether it takes this pair of a 64-bit integer and an f64.
  constexpr bool accepts_wide(ElementType a, ElementType b) const {
    const ElementType other = a == ElementType::f64 ? b : a;
    return (a == ElementType::f64 || b == ElementType::f64) && is_integer(other) &&
           size_of(other) == 8 && has_form('W');
  }

  constexpr ElementType result_type(ElementType argument) const {
    switch (result) {
      case ResultRule::logical: return ElementType::logical;
      case ResultRule::part: return part_type(argument);
      case ResultRule::complex: return complex_type(argument);
      case ResultRule::same: break;
    }
    return argument;
  }
};

inline constexpr std::array elementwise_table{
#define AP_ELEMENTWISE_ROW(opcode, name, arity, forms, result, domain, cost, exact) \
  ElementwiseInfo{Elementwise::name,  #name,          arity, #forms,                \
                  ResultRule::result, Domain::domain, cost,  (exact) != 0},
#include "arrayport/elementwise.def"
};

// Null if the opcode is not an elementwise one that this SDK knows.
constexpr const ElementwiseInfo* find_elementwise(unsigned opcode) {
  const unsigned row = opcode - AP_OP_FIRST_ELEMENTWISE;
  return row < elementwise_table.size() ? &elementwise_table[row] : nullptr;
}

constexpr const ElementwiseInfo& info(Elementwise operation) {
  return elementwise_table[static_cast<unsigned>(operation) - AP_OP_FIRST_ELEMENTWISE];
}

static_assert(
    [] {
      unsigned opcode = AP_OP_FIRST_ELEMENTWISE;
      for (const ElementwiseInfo& row : elementwise_table) {
        if (static_cast<unsigned>(row.operation) != opcode++) return false;
      }
      return true;
    }(),
    "a new row goes at the end, with the next opcode");

}  // namespace arrayport::sdk
