#include "array/core/provisional.hpp"

#include <algorithm>

namespace arrayport {
namespace {

// Each step keeps its arguments alive, so a loop that never transforms back must come to an end.
constexpr std::uint8_t most_steps = 16;

void make_provisional(const Array& x, std::unique_ptr<Recipe> recipe, const Array& a,
                      const Array& b) {
  recipe->nodes = {&node_of(a), &node_of(b)};
  graph_of(x).attach(node_of(x), std::move(recipe));
  node_of(x).provisional = true;
}

}  // namespace

void note_spectrum(const Array& transformed) {
  if (repays_fewer_waits(graph_of(transformed), node_of(transformed)))
    node_of(transformed).facts.steps_from_signal = 1;
}

bool is_open_spectrum(const Array& x) {
  const graph::Node& node = node_of(x);
  const std::uint8_t steps = node.facts.steps_from_signal;
  return steps > 0 && steps < most_steps && node.facts.may_narrow && !node.is_stored() &&
         node.replacement == nullptr;
}

std::optional<Array> provisional_arithmetic(Op operation, const Array& a, const Array& b,
                                            Array (*record)(Op, const Array&, const Array&)) {
  const bool is_linear_in_b =
      operation == Op::add || operation == Op::subtract || operation == Op::multiply;
  if (!is_linear_in_b && operation != Op::divide) return std::nullopt;
  const bool defers_a = is_open_spectrum(a);
  const bool defers_b = is_linear_in_b && &graph_of(a) == &graph_of(b) && is_open_spectrum(b);
  if (!defers_a && !defers_b) return std::nullopt;

  const Scope scope(a.runtime());
  if (!scope.is_outermost()) return std::nullopt;
  defers_a ? scope.admit_unsettled(a) : scope.admit(a);
  defers_b ? scope.admit_unsettled(b) : scope.admit(b);
  const auto is_plain = [](const Array& x) {
    return !node_of(x).speculative && !node_of(x).symbolic && !is_integer(x);
  };
  if (!is_plain(a) || !is_plain(b)) return std::nullopt;

  const std::uint64_t first_new = graph_of(a).next_serial();
  Array result = record(operation, a, b);
  graph::Node& node = node_of(result);
  if (node.serial < first_new || !is_complex(result)) return result;
  const auto exact = [operation, record](const Array& left, const Array& right) {
    narrow(left);
    narrow(right);
    return record(operation, left, right);
  };
  make_provisional(result, std::make_unique<RecipeOf<decltype(exact), 2>>(exact), a, b);
  node.facts.steps_from_signal =
      1 + std::max(node_of(a).facts.steps_from_signal, node_of(b).facts.steps_from_signal);
  return result;
}

Array provisional_signal(const Array& guess, const Array& spectrum, std::unique_ptr<Recipe> exact) {
  // A node of its own, so that what replaces it can rest on the guess.
  Array signal = view(guess, guess.shape(), Strided::contiguous(guess.count()));
  while (node_of(signal).references > 1) {
    graph_of(signal).set_apart(node_of(signal));
    signal = view(guess, guess.shape(), Strided::contiguous(guess.count()));
  }
  graph_of(signal).set_apart(node_of(signal));
  make_provisional(signal, std::move(exact), guess, spectrum);
  return signal;
}

std::optional<Array> provisional_part(Op operation, const Array& x) {
  const graph::Node& node = node_of(x);
  const bool is_signal = node.provisional && node.facts.steps_from_signal == 0;
  const bool is_spectrum = !node.provisional && is_open_spectrum(x);
  if (!(operation == Op::real && is_signal) &&
      !((operation == Op::real || operation == Op::abs) && is_spectrum)) {
    return std::nullopt;
  }
  const Scope scope(x.runtime());
  const Array value = is_signal ? hold(x, node.attachment->nodes.front()) : x;
  scope.admit_unsettled(value);
  return is_complex(value) ? apply(operation, value) : value;
}

}  // namespace arrayport
