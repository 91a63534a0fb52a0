#include "graph/facts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "arrayport/sdk/program.hpp"
#include "graph/node.hpp"

namespace arrayport::graph {
namespace {

// NaN unless the node is a real floating constant.
double constant_or_nan(const Node& node) {
  if (node.kind == Kind::constant) {
    if (node.type == ElementType::f64) return sdk::from_scalar<double>(node.scalar);
    if (node.type == ElementType::f32) return sdk::from_scalar<float>(node.scalar);
  }
  return std::numeric_limits<double>::quiet_NaN();
}

bool holds_for(const Node* node) {
  return node->facts.never_negative || node->type == ElementType::logical ||
         kind(node->type) == ElementKind::unsigned_integer;
}

bool holds_for_application(const Node& node) {
  const auto inputs = node.inputs();
  const bool for_all_inputs = std::all_of(inputs.begin(), inputs.end(), holds_for);
  switch (node.opcode) {
    case AP_OP_abs:
    case AP_OP_hypot:
    case AP_OP_sqrt:
    case AP_OP_exp:
    case AP_OP_cosh:
    case AP_OP_erfc: return true;
    case AP_OP_CAST:
    case AP_OP_SELECT:
    case AP_OP_add:
    case AP_OP_minimum: return for_all_inputs;
    case AP_OP_multiply: return for_all_inputs || inputs[0] == inputs[1];
    // Dividing by -0 changes the sign, and `maximum` passes over NaN.
    case AP_OP_divide: return holds_for(inputs[0]) && constant_or_nan(*inputs[1]) > 0;
    case AP_OP_maximum:
      return for_all_inputs || constant_or_nan(*inputs[0]) >= 0 || constant_or_nan(*inputs[1]) >= 0;
    default: return false;
  }
}

bool is_never_negative(const Node& node) {
  if (is_complex(node.type)) return false;
  switch (node.kind) {
    case Kind::stored:
    case Kind::call: return false;
    case Kind::constant: return constant_or_nan(node) >= 0;
    case Kind::position: return true;
    case Kind::draw: return node.opcode == AP_OP_UNIFORM;
    case Kind::apply: return holds_for_application(node);
    case Kind::concatenate: return holds_for(node.input[0]) && holds_for(node.input[1]);
    default: return holds_for(node.input[0]);
  }
}

bool is_never_nan(const Node& node) {
  const auto inputs = node.inputs();
  const bool for_all_inputs = std::all_of(inputs.begin(), inputs.end(), [](const Node* input) {
    return input->facts.never_nan || !is_floating(input->type);
  });
  switch (node.kind) {
    case Kind::stored:
    case Kind::call: return false;
    case Kind::constant: return !std::isnan(constant_or_nan(node));
    case Kind::reduce:
      return for_all_inputs && sdk::is_fold(node.opcode) && node.opcode >= AP_OP_FOLD_MINIMUM;
    case Kind::apply: break;
    default: return for_all_inputs;
  }
  constexpr std::array<unsigned, 11> make_no_nan{
      AP_OP_CAST, AP_OP_SELECT, AP_OP_negate, AP_OP_minimum, AP_OP_maximum, AP_OP_abs,
      AP_OP_real, AP_OP_floor,  AP_OP_ceil,   AP_OP_round,   AP_OP_fix};
  return for_all_inputs && std::count(make_no_nan.begin(), make_no_nan.end(), node.opcode) > 0;
}

}  // namespace

void infer_facts(Node& node) {
  node.facts.never_negative = is_never_negative(node);
  node.facts.never_nan = is_never_nan(node);
  if (node.kind == Kind::view || node.kind == Kind::gather) {
    node.facts.subscript_bound = node.input[0]->facts.subscript_bound;
  }
}

}  // namespace arrayport::graph
