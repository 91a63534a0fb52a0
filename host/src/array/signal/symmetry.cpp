#include "array/signal/symmetry.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "array/core/nodes.hpp"

namespace arrayport {
namespace {

using graph::Kind;
using graph::Node;

constexpr Axis max_axes = 64;

// Those of the axes along which a node has more than one element.
std::uint64_t bits_of(const Node& node, std::span<const Axis> axes) {
  std::uint64_t bits = 0;
  for (const Axis axis : axes) {
    if (node.shape[axis] > 1) bits |= std::uint64_t{1} << axis;
  }
  return bits;
}

// Whether the operation of conjugates is the conjugate of the operation.
bool keeps_symmetry(const Node& node) {
  constexpr std::array<unsigned, 10> of_complex{
      AP_OP_add,  AP_OP_subtract, AP_OP_multiply, AP_OP_divide, AP_OP_negate,
      AP_OP_conj, AP_OP_real,     AP_OP_abs,      AP_OP_CAST,   AP_OP_SELECT};
  const auto is_real = [](const Node* part) { return !is_complex(part->type); };
  return std::ranges::count(of_complex, node.opcode) > 0 ||
         (is_real(&node) && std::ranges::all_of(node.inputs(), is_real));
}

// Whether an input has its coordinates where the node has them, or is broadcast along them.
bool lines_up(const Node& node, const Node& input) {
  if (node.kind == Kind::apply) return input.count() == 1 || input.shape == node.shape;
  for (Axis axis = 0; axis < input.shape.rank(); ++axis) {
    if (input.shape[axis] != 1 && input.shape[axis] != node.shape[axis]) return false;
  }
  return *node.map == stretching(input.shape, node.shape);
}

// Complex arithmetic with a real operand is recorded part by part, as complex(re * h, im * h). So
// the proof also follows real values that change their sign where others are conjugated.
enum class Parity : std::uint8_t { unknown, even, odd };

class Proof {
 public:
  Proof(const Array& peer, std::span<const Axis> axes,
        const std::function<bool(const Array&)>& check)
      : peer_(peer), axes_(axes), check_(check) {}

  bool rests_on_transform(const Node& node) {
    if (is_complex(node.type) && known(node) == true) return true;
    return is_elementwise(node) && searched_.insert(&node).second &&
           std::ranges::any_of(node.inputs(),
                               [&](const Node* input) { return rests_on_transform(*input); });
  }

  // A complex value is called even if it is conjugate-symmetric.
  Parity parity_of(Node& node, bool may_check = true) {
    if (const auto found = parities_.find(node.serial); found != parities_.end())
      return found->second;
    Parity parity = Parity::unknown;
    if (const std::optional<bool> holds = known(node)) {
      parity = *holds ? Parity::even : Parity::unknown;
    } else if (is_elementwise(node)) {
      parity = from_inputs(node);
    }
    // What the user holds is likely to be used again, and so is worth a check of its own.
    if (parity == Parity::unknown && may_check && !known(node).has_value() &&
        (node.is_stored() || node.holders > 0)) {
      node.facts.symmetry = {bits_of(node, axes_), check_(hold(peer_, &node))};
      if (node.facts.symmetry->holds) parity = Parity::even;
    }
    return parities_[node.serial] = parity;
  }

 private:
  static bool is_elementwise(const Node& node) {
    return (node.kind == Kind::apply || node.kind == Kind::view) &&
           std::ranges::all_of(node.inputs(),
                               [&](const Node* input) { return lines_up(node, *input); });
  }

  std::optional<bool> known(const Node& node) const {
    const std::uint64_t bits = bits_of(node, axes_);
    if ((bits == 0 || node.kind == Kind::constant) && !is_complex(node.type)) return true;
    const auto& symmetry = node.facts.symmetry;
    return symmetry && symmetry->axes == bits ? std::optional(symmetry->holds) : std::nullopt;
  }

  Parity from_inputs(const Node& given) {
    using enum Parity;
    // A check may evaluate the node, which then lets go of its inputs.
    const graph::Kept inputs(graph_of(peer_), {given.inputs().begin(), given.inputs().end()});
    const unsigned opcode = given.kind == Kind::view ? unsigned{AP_OP_CAST} : given.opcode;
    const bool keeps = given.kind == Kind::view || keeps_symmetry(given);
    const bool is_real = !is_complex(given.type);
    std::vector<Parity> parities;
    for (Node* input : inputs.nodes()) {
      parities.push_back(parity_of(*input));
      if (parities.back() == unknown) return unknown;
    }
    const auto odds = std::ranges::count(parities, odd);
    if (opcode == AP_OP_complex) return parities == std::vector{even, odd} ? even : unknown;
    if (opcode == AP_OP_imag) return odds == 0 ? odd : unknown;
    if (odds == 0) return keeps ? even : unknown;
    if (!is_real || !is_floating(given.type)) return unknown;
    if (opcode == AP_OP_multiply || opcode == AP_OP_divide) return odds == 1 ? odd : even;
    const bool is_linear = opcode == AP_OP_add || opcode == AP_OP_subtract ||
                           opcode == AP_OP_negate || opcode == AP_OP_CAST;
    return is_linear && odds == std::ssize(parities) ? odd : unknown;
  }

  const Array& peer_;
  std::span<const Axis> axes_;
  const std::function<bool(const Array&)>& check_;
  std::set<const Node*> searched_;
  std::map<std::uint64_t, Parity> parities_;  // by serial number
};

}  // namespace

void note_symmetric(const Array& spectrum, std::span<const Axis> axes) {
  if (spectrum.shape().rank() > max_axes) return;
  node_of(spectrum).facts.symmetry = {bits_of(node_of(spectrum), axes), true};
}

bool is_symmetric_by_construction(const Array& spectrum, std::span<const Axis> axes,
                                  const std::function<bool(const Array&)>& check) {
  Proof proof(spectrum, axes, check);
  return spectrum.shape().rank() <= max_axes && proof.rests_on_transform(node_of(spectrum)) &&
         proof.parity_of(node_of(spectrum), false) == Parity::even;
}

}  // namespace arrayport
