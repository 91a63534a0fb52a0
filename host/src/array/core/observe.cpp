#include "array/core/observe.hpp"

#include <algorithm>
#include <complex>
#include <utility>
#include <vector>

#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/view.hpp"
#include "run/limits.hpp"
#include "run/witness.hpp"

namespace arrayport {
namespace {

void follow_replacements(const Array& x) {
  while (graph::Node* replacement = node_of(x).replacement) {
    graph_of(x).hold(*replacement);
    graph_of(x).let_go(*std::exchange(Internals::node(x), replacement));
  }
}

void succeed(const Array& x, const Array& replacement) {
  graph_of(x).set_replacement(node_of(x), node_of(replacement));
  follow_replacements(x);
}

class NoSpeculation {
 public:
  explicit NoSpeculation(graph::Graph& graph)
      : speculates_(graph.speculates), before_(std::exchange(graph.speculates, false)) {}
  NoSpeculation(const NoSpeculation&) = delete;
  NoSpeculation& operator=(const NoSpeculation&) = delete;
  ~NoSpeculation() { speculates_ = before_; }

 private:
  bool& speculates_;
  bool before_;
};

std::vector<Array> recipe_arguments(const Array& x) {
  if (!node_of(x).attachment) throw Error(ErrorCode::failed, "a value has lost its recipe");
  std::vector<Array> arguments;
  for (graph::Node* argument : node_of(x).attachment->nodes) arguments.push_back(hold(x, argument));
  return arguments;
}

Array by_recipe(const Array& x, std::span<const Array> arguments) {
  const NoSpeculation exact(graph_of(x));
  return static_cast<const Recipe&>(*node_of(x).attachment).make(arguments);
}

void settle(const Array& x) {
  const Array exact = by_recipe(x, recipe_arguments(x));
  graph_of(x).settle(node_of(x));
  if (&node_of(exact) != &node_of(x)) succeed(x, exact);
}

void remake(const Array& x) {
  follow_replacements(x);
  const graph::Node& node = node_of(x);
  if (!node.speculative) return;
  const std::vector<Array> arguments = recipe_arguments(x);
  std::for_each(arguments.begin(), arguments.end(), remake);
  std::for_each(arguments.begin(), arguments.end(), narrow);
  // If the guard that failed was another value's, remaking the arguments may have stored this one.
  if (!node.speculative) return;
  succeed(x, by_recipe(x, arguments));
  run::bound_size(graph_of(x), node_of(x));
}

// What to evaluate for `x`. If that has a guard, the program's other speculative results join it,
// so that one flag is read for all of them.
graph::Nodes evaluated_with(const Array& x) {
  graph::Graph& graph = graph_of(x);
  const auto can_be_remade = [](const graph::Node& node) {
    return node.speculative && !node.mispredicted && node.attachment;
  };
  graph::Nodes nodes{&run::worth_storing_for(node_of(x))};
  if (!graph.speculates || !can_be_remade(node_of(x))) return nodes;
  for (graph::Node& other : graph.held_pending()) {
    if (&other != &node_of(x) && other.consumers == 0 && can_be_remade(other) && !other.symbolic &&
        repays_fewer_waits(graph, other)) {
      nodes.push_back(&other);
    }
  }
  return nodes;
}

// Where the imaginary part is largest, since a loop is likeliest to keep it from zero there.
std::int64_t best_witness(const Array& z) {
  const Array sizes = flatten(apply(Op::abs, apply(Op::imag, z)));
  return static_cast<std::int64_t>(number_of(max_with_index(sizes, 0).index)) - 1;
}

}  // namespace

void refresh(const Array& x) {
  follow_replacements(x);
  if (node_of(x).mispredicted) remake(x);
}

void confirm(const Array& x) {
  refresh(x);
  if (node_of(x).speculative) compute(x);
}

void compute(const Array& x) {
  for (refresh(x); !node_of(x).is_stored() && !node_of(x).is_view_of_stored(); refresh(x)) {
    run::evaluate(graph_of(x), evaluated_with(x));
  }
  node_of(x).speculative = false;
}

void narrow(const Array& x) {
  for (refresh(x); node_of(x).provisional; refresh(x)) settle(x);
  if (!node_of(x).facts.may_narrow || node_of(x).symbolic) return;
  if (x.count() > 0 && run::has_witness(graph_of(x), node_of(x))) {
    node_of(x).facts.may_narrow = false;
    return;
  }
  confirm(x);
  if (!node_of(x).facts.may_narrow) return;
  // One pass stores the real parts and tests the others. They must be stored, or they would hold
  // `x`, which is about to hold them.
  const Array real_parts =
      guarded_by(convert(apply(Op::imag, x), ElementType::logical), apply(Op::real, x));
  run::evaluate(graph_of(x), {&node_of(real_parts)});
  if (!node_of(real_parts).mispredicted) return succeed(x, real_parts);
  node_of(x).facts.may_narrow = false;
  run::remember_witness(graph_of(x), node_of(x), best_witness(x));
}

bool holds_anywhere(const Array& condition) {
  return run::is_true_anywhere(graph_of(condition), node_of(condition));
}

bool check_once(const Array& condition) {
  graph::Answers& answers = graph_of(condition).answers;
  std::optional<graph::Question> question = graph::question_of(node_of(condition));
  if (const auto known = question ? answers.find(*question) : std::nullopt) return *known;
  const bool holds = holds_anywhere(condition);
  if (question) answers.add(std::move(*question), holds);
  return holds;
}

bool repays_fewer_waits(graph::Graph& graph, const graph::Node& x) {
  constexpr Extent most_elements = Extent{1} << 20;
  return x.count() <= most_elements && !graph.devices.selected().context.computes_in_host_memory();
}

double number_of(const Array& x) {
  ap_scalar element = node_of(x).scalar;
  if (node_of(x).kind != graph::Kind::constant) {
    const auto [data, offset] = place_of(x);
    const std::size_t size = size_of(type_of(x));
    data.peek(static_cast<std::uint64_t>(offset) * size,
              std::as_writable_bytes(std::span(&element, 1)).first(size));
  }
  return with_native(x.part_type(), [&]<class T>(T) {
    return static_cast<double>(std::real(sdk::from_scalar<T>(element)));
  });
}

Place place_of(const Array& x) {
  compute(x);
  graph::Node& node = node_of(x);
  if (node.is_view_of_stored() && node.map->is_contiguous()) {
    return {*node.input[0]->data, node.map->access.offset};
  }
  run::evaluate(graph_of(x), {&node});
  return {*node.data, 0};
}

}  // namespace arrayport
