#include "array/linalg/factorization.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "array/layout/region.hpp"
#include "array/linalg/matrices.hpp"
#include "array/linalg/routines.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

using routine::triangular_solve;
using Form = Factorization::Form;

constexpr std::array special_forms{Form::upper, Form::lower, Form::cholesky};

Array counting(const Array& peer, Extent count) {
  return convert(positions(peer.runtime(), {count, 1}), peer.part_type());
}

// Most matrices that are neither triangular nor Hermitian show it in their first row and column,
// and so need one wait in place of three.
bool is_plainly_general(const Array& a) {
  const Extent others = a.extent(0) - 1;
  const Array below = part_along(part_along(a, 1, 0, 1), 0, 1, others);
  const Array beside = ctranspose(part_along(part_along(a, 0, 0, 1), 1, 1, others));
  return holds_anywhere(apply(Op::not_equal, below, 0) & apply(Op::not_equal, beside, 0) &
                        apply(Op::not_equal, below, beside));
}

// Where an element rules out one of the special forms.
Array against(Form form, const Array& a) {
  if (form == Form::upper) return against_upper_triangular(a);
  if (form == Form::lower) return against_lower_triangular(a);
  return against_hermitian(a) | (on_diagonal(a) & (real(a) <= 0));
}

Form form_to_try(const Array& a) {
  compute(a);
  if (is_plainly_general(a)) return Form::lu;
  const auto* const form = std::ranges::find_if(
      special_forms, [&](Form special) { return !holds_somewhere(against(special, a)); });
  return form != special_forms.end() ? *form : Form::lu;
}

// A factorization as the history has it. With no form, it is one that cannot be done in one wait.
std::uint64_t outcome(const Array& a, std::optional<Form> form) {
  constexpr std::uint64_t kinds = 5;
  return a.extent(0) * kinds + (form ? static_cast<std::uint64_t>(*form) + 1 : 0);
}

std::optional<double> if_at_most(double value, double bound) {
  return value <= bound ? std::optional(value) : std::nullopt;
}

Array unit_signs(const Array& x) {
  return choose(apply(Op::equal, x, 0), filled(x, type_of(x), 1), sign(x));
}

// Its nodes are the factors, and then any order of rows. A triangular matrix needs neither.
struct KeptFactors final : graph::Attachment {
  Factorization::Form form{};
  std::optional<double> singular;
  std::uint64_t epoch = 0;
};

}  // namespace

Factorization::Judged Factorization::judged(const Array& a, double bound) {
  compute(a);
  graph::History& history = graph_of(a).factorizations;
  const auto expected =
      repays_fewer_waits(graph_of(a), node_of(a)) ? history.expected() : std::nullopt;
  for (const Form form : {Form::upper, Form::lower, Form::cholesky, Form::lu}) {
    if (expected != outcome(a, form)) continue;
    const Factorization trial(a, form);
    if (holds_anywhere(trial.has_other_form() | trial.may_be_under(bound, trial.probe()))) break;
    history.note(outcome(a, form));
    return {trial, std::nullopt};
  }
  const Factorization made(a);
  const bool is_doubtful = !made.is_far_above(bound);
  history.note(
      outcome(a, is_doubtful || made.is_indefinite_ ? std::nullopt : std::optional(made.form_)));
  return {made, is_doubtful ? if_at_most(made.reciprocal_condition(), bound) : std::nullopt};
}

Factorization::Judged Factorization::to_solve_with(const Array& a, double bound) {
  compute(a);
  graph::Node& node = node_of(a);
  const auto* kept = dynamic_cast<const KeptFactors*>(node.attachment.get());
  if (kept != nullptr && kept->epoch == graph_of(a).epoch) {
    Factorization known(a, kept->form, kept->nodes.empty() ? a : hold(a, kept->nodes[0]));
    if (kept->nodes.size() > 1) known.order_ = hold(a, kept->nodes[1]);
    return {known, kept->singular};
  }
  const auto [made, singular] = judged(a, bound);
  if (node.is_stored() && (!node.attachment || kept != nullptr) &&
      std::exchange(node.facts.was_solved_with, true) &&
      graph_of(a).devices.selected().has_ample_room_for(4 * node.bytes())) {
    auto factors = std::make_unique<KeptFactors>();
    factors->form = made.form_;
    factors->singular = singular;
    factors->epoch = graph_of(a).epoch;
    if (&node_of(made.factors_) != &node) factors->nodes.push_back(&node_of(made.factors_));
    if (made.order_) factors->nodes.push_back(&node_of(*made.order_));
    graph_of(a).attach(node, std::move(factors));
  }
  return {made, singular};
}

Factorization::Factorization(const Array& a, Form form) : Factorization(a, form, a) {
  if (form == Form::cholesky) {
    const auto [lower, info] = routine::cholesky(a);
    factors_ = lower;
    info_ = info;
  } else if (form == Form::lu) {
    const routine::Lu lu = routine::lu(a);
    factors_ = lu.factors;
    order_ = lu.order;
  }
}

Factorization::Factorization(const Array& a) : Factorization(a, form_to_try(a)) {
  if (!info_ || number_of(*info_) == 0) return;
  *this = Factorization(a, Form::lu);
  is_indefinite_ = true;
}

Array Factorization::has_other_form() const {
  Array differs = info_ ? *info_ != 0 : filled(matrix_, ElementType::logical, 0);
  for (const Form form : special_forms) {
    if (form > form_) break;
    const Array is_ruled_out = anywhere(against(form, matrix_));
    differs = differs | (form == form_ ? is_ruled_out : !is_ruled_out);
  }
  return differs;
}

Array Factorization::solve(const Array& b) const {
  return solve_factors(order_ ? rows_in_order(b, *order_) : b);
}

Array Factorization::solve_factors(const Array& b) const {
  switch (form_) {
    case Form::upper: return triangular_solve(factors_, AP_UPPER, b);
    case Form::lower: return triangular_solve(factors_, 0, b);
    case Form::cholesky:
      return triangular_solve(ctranspose(factors_), AP_UPPER, triangular_solve(factors_, 0, b));
    case Form::lu: break;
  }
  return triangular_solve(factors_, AP_UPPER, triangular_solve(factors_, AP_UNIT_DIAGONAL, b));
}

Array Factorization::solve_adjoint_factors(const Array& b) const {
  const Array adjoint = ctranspose(factors_);
  switch (form_) {
    case Form::upper: return triangular_solve(adjoint, 0, b);
    case Form::lower: return triangular_solve(adjoint, AP_UPPER, b);
    case Form::cholesky: return solve_factors(b);
    case Form::lu: break;
  }
  return triangular_solve(adjoint, AP_UPPER | AP_UNIT_DIAGONAL, triangular_solve(adjoint, 0, b));
}

// Hager's ascent over the columns of the inverse, with Higham's extra trial vector.
double Factorization::estimate_norm_of_inverse() const {
  constexpr int most_columns = 4;
  const ElementType type = type_of(matrix_);
  const Extent n = matrix_.extent(0);
  const auto length = static_cast<double>(n);
  const Array index = counting(matrix_, n);

  Array image = solve_factors(filled(matrix_, type, 1 / length, {n, 1}));
  double estimate = number_of(one_norm(image));
  if (n == 1) return estimate;
  double column = 0;
  for (int step = 0; step < most_columns && std::isfinite(estimate); ++step) {
    const Extreme steepest = max_with_index(abs(solve_adjoint_factors(unit_signs(image))), 0);
    if (std::exchange(column, number_of(steepest.index)) == column) break;
    image = solve_factors(convert(convert(index + 1 == column, matrix_.part_type()), type));
    const double found = number_of(one_norm(image));
    if (found <= estimate) break;
    estimate = found;
  }
  const Array zigzag = (1 - 2 * apply(Op::mod, index, 2)) * (1 + index / (length - 1));
  const double other = number_of(one_norm(solve_factors(convert(zigzag, type))));
  return std::max(estimate, 2 * other / (3 * length));
}

double Factorization::reciprocal_condition() const {
  const double norm = number_of(one_norm(matrix_));
  if (!std::isfinite(norm)) throw Error(ErrorCode::unsupported, "the matrix is not finite");
  if (holds_anywhere(apply(Op::equal, diagonal_of(factors_), 0))) return 0;
  const double estimate = estimate_norm_of_inverse();
  return std::isfinite(estimate) ? 1 / estimate / norm : 0;
}

Array Factorization::probe() const {
  const Array index = counting(matrix_, matrix_.extent(0)) + 1;
  return solve_factors(convert(sin(index * index), type_of(matrix_)));
}

// One step of Hager's ascent. To fall short of the inverse's norm by the margin, both of its solves
// must miss the weakest direction by as much.
Array Factorization::may_be_under(double bound, const Array& image) const {
  constexpr double margin = 1e3;
  const Array inverse_norm = max(abs(solve_adjoint_factors(unit_signs(image))), 0, Nans::include);
  return !(max(sum(abs(matrix_), 0), 1) * inverse_norm < 1 / (bound * margin));
}

bool Factorization::is_far_above(double bound) const {
  // The probe alone shows the inverse's norm to within this factor, but for about one matrix in as
  // many. Single precision has no room for that.
  constexpr double margin = 1e6;
  const double most_growth = 1 / (bound * margin * static_cast<double>(matrix_.extent(0)));
  const Array image = probe();
  return (most_growth > 1 &&
          holds_anywhere(max(sum(abs(matrix_), 0), 1) * sum(abs(image), 0) < most_growth)) ||
         !holds_anywhere(may_be_under(bound, image));
}

std::optional<double> Factorization::reciprocal_condition_under(double bound) const {
  return is_far_above(bound) ? std::nullopt : if_at_most(reciprocal_condition(), bound);
}

}  // namespace arrayport
