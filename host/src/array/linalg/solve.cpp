// Linear systems, one at a time and by pages.
#include <algorithm>
#include <array>
#include <cmath>

#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/layout/region.hpp"
#include "array/layout/structure.hpp"
#include "array/linalg/factorization.hpp"
#include "array/linalg/matrices.hpp"
#include "array/linalg/routines.hpp"
#include "arrayport/create.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/index.hpp"
#include "arrayport/linalg.hpp"
#include "arrayport/matrix.hpp"
#include "arrayport/pages.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

// Once the columns have one scale, a singular value this many epsilons of the largest is rounding
// error.
constexpr double noise_epsilons = 4;

// The two sides of A X = B, in one type.
struct System {
  System(std::string_view operation, const Array& given_a, const Array& given_b)
      : a(as_narrowed(operation, given_a)), b(as_floating(operation, given_b)) {
    if (a.extent(0) != b.extent(0)) reject_shapes(operation, a.shape(), b.shape());
    const ElementType type = common_type(operation, type_of(a), type_of(b));
    a = convert(a, type);
    b = convert(b, type);
  }

  bool is_empty() const { return a.count() == 0 || b.count() == 0; }

  Array a;
  Array b;
};

// Octave's test is that 1 + rcond rounds to 1.
double singular_bound(const Array& a) { return epsilon_of(type_of(a)) / 2; }

struct LeastSquares {
  Array x;  // right if `r` is regular
  Array r;
};

LeastSquares solve_by_qr(const Array& a, const Array& b) {
  const Extent m = a.extent(0);
  const Extent n = a.extent(1);
  if (m < n) {
    const routine::Qr qr = routine::qr(page_ctranspose(a), m);
    const Array r = leading_block(qr.r, m, m);
    return {page_product(qr.q, routine::triangular_solve(page_ctranspose(r), 0, b)), r};
  }
  const auto back_substitute = [n](const Array& factored, const Array& rotated) {
    const Array r = leading_block(factored, n, n);
    return LeastSquares{routine::triangular_solve(r, AP_UPPER, rotated), r};
  };
  if (b.extent(1) > n) {
    const routine::Qr qr = routine::qr(a, n);
    return back_substitute(qr.r, page_product(page_ctranspose(qr.q), b));
  }
  // Factoring B along with A applies Q' to it, so Q is never formed.
  const Array both = routine::qr(concatenate(std::array{a, b}, 1), 0).r;
  return back_substitute(both, part_along(part_along(both, 1, n, b.extent(1)), 0, 0, n));
}

// The reciprocals of the singular values that reach `tolerance`, and zeros for the rest.
Array reciprocals(const Array& values, const Array& tolerance) {
  return choose((values >= tolerance) & (values > 0), 1 / values,
                filled(values, type_of(values), 0));
}

// The rank of a matrix whose triangular factor is `r`. Octave drops the singular values under half
// an epsilon of the largest. Rounding alone can lift one that should be zero past that, and differs
// between libraries. So what is noise whatever the scale of the columns is dropped too.
Extent rank_of(const Array& r) {
  const auto count_above = [](const Array& matrix, double share) {
    const Array values = singular_values(matrix);
    return static_cast<Extent>(number_of(sum(values > part_along(values, 0, 0, 1) * share, 0)));
  };
  const Array sizes = max(abs(r), 0);
  const Array balanced = r / (sizes + (sizes == 0));
  return std::min(count_above(r, singular_bound(r)),
                  count_above(balanced, noise_epsilons * epsilon_of(type_of(r))));
}

Array solve_by_svd(const Array& a, const Array& b, Extent rank) {
  const auto [u, values, v] = svd(a, FactorSize::economy);
  const Array projected = matrix_product(ctranspose(part_along(u, 1, 0, rank)), b);
  return matrix_product(part_along(v, 1, 0, rank), projected / part_along(values, 0, 0, rank));
}

Array least_squares(const Array& a, const Array& b) {
  const auto [x, factor] = solve_by_qr(a, b);
  const Array r = upper_triangle(factor);
  const double bound = noise_epsilons * epsilon_of(type_of(a)) * static_cast<double>(r.extent(0));
  if (!Factorization(r, Factorization::Form::upper).reciprocal_condition_under(bound)) return x;
  const Extent rank = rank_of(r);
  return rank == r.extent(0) ? x : solve_by_svd(a, b, rank);
}

// For each page, as the contract's `solve` gives it.
Array first_tiny_pivot(const Array& triangles) {
  const Array pivots = diagonal_of(triangles);
  const Array sizes = abs(real(pivots)) + abs(imag(pivots));
  const Extreme first = max_with_index(sizes <= max(sizes, 0) * epsilon_of(type_of(sizes)), 0);
  return convert(first.value * first.index, ElementType::i32);
}

// As in Octave, a zero on a diagonal gives zeros and no warning.
std::optional<Array> structured_solution(const Array& a, const Array& b) {
  if (is_integer(a.part_type()) || is_integer(b.part_type())) return std::nullopt;
  const auto dividends = as_diagonal(b);
  if (dividends && a.count() == 1) return diag(*dividends / a, 0);
  if (a.extent(0) != b.extent(0) || b.shape().rank() > 2) return std::nullopt;
  if (as_permutation(a)) return matrix_product(transpose(a), b);
  const auto divisors = as_diagonal(a);
  if (!divisors) return std::nullopt;
  const Array quotients = dividends.value_or(b) / *divisors;
  const Array x = select(*divisors == 0, zeros(a.runtime(), quotients.part_type(), {}), quotients);
  return dividends ? diag(x, 0) : x;
}

PageSolution solve_pages(std::string_view operation, const Array& given_a, const Array& given_b) {
  const Shape pages = common_pages(operation, given_a.shape(), given_b.shape());
  const System system(operation, given_a, given_b);
  const Extent m = system.a.extent(0);
  const Shape shape = with_page_size(pages, system.a.extent(1), system.b.extent(1));
  if (system.is_empty()) return {filled(system.a, system.a.part_type(), 0, shape), {}};

  // One matrix is factored once, for all the right-hand sides together.
  const bool is_shared = page_count(system.a.shape()) == 1;
  const Array a = is_shared ? system.a : over_pages(system.a, pages);
  const Array b =
      is_shared ? reshape(system.b, {m, system.b.count() / m}) : over_pages(system.b, pages);
  if (m != a.extent(1)) {
    const auto [x, r] = solve_by_qr(a, b);
    return {reshape(x, shape), routine::failure("geqrf", first_tiny_pivot(r))};
  }
  if (m <= AP_SOLVE_MAX_ORDER && !is_shared) {
    const auto [x, info] = routine::solve(a, b);
    return {x, routine::failure("getrf", info)};
  }
  const routine::Lu lu = routine::lu(a);
  const Array y =
      routine::triangular_solve(lu.factors, AP_UNIT_DIAGONAL, rows_in_order(b, lu.order));
  return {reshape(routine::triangular_solve(lu.factors, AP_UPPER, y), shape),
          routine::failure("getrf", first_tiny_pivot(lu.factors))};
}

}  // namespace

Solution solve(const Array& given_a, const Array& given_b) {
  constexpr std::string_view operation = "operator \\";
  if (std::optional<Array> x = structured_solution(given_a, given_b)) return {std::move(*x), {}};
  if (given_a.count() == 1) return {given_b / given_a, {}};
  require_matrix(operation, given_a);
  require_matrix(operation, given_b);
  const CheckedScope scope(given_a, given_b);
  const System system(operation, given_a, given_b);
  const auto& [a, b] = system;
  if (system.is_empty()) return {filled(a, a.part_type(), 0, {a.extent(1), b.extent(1)}), {}};
  if (a.extent(0) != a.extent(1)) return {least_squares(a, b), {}};
  const auto [factors, singular] = Factorization::to_solve_with(a, singular_bound(a));
  return {singular == 0.0 ? least_squares(a, b) : factors.solve(b), singular};
}

Solution inverse(const Array& given) {
  require_square("inverse", given);
  const CheckedScope scope(given);
  if (as_permutation(given)) return {transpose(given), {}};
  if (const auto column = as_diagonal(given)) {
    // Octave's versions differ on one that is singular.
    const Array sizes = abs(*column);
    if (!holds_anywhere(!(sizes > max(sizes, 0) * singular_bound(given))))
      return {diag(1 / *column, 0), {}};
  }
  const Array a = as_narrowed("inverse", given);
  if (a.count() <= 1) {
    return {is_complex(a) ? choose(a == 0, filled(a, type_of(a), INFINITY), 1 / a) : 1 / a, {}};
  }
  const auto [factors, singular] = Factorization::judged(a, singular_bound(a));
  if (singular == 0.0) return {filled(a, a.part_type(), INFINITY, a.shape()), singular};
  const Array x = factors.solve(convert(identity_like(a), type_of(a)));
  // Later choices of method rest on a Hermitian matrix having a Hermitian inverse.
  if (!repays_fewer_waits(graph_of(a), node_of(a)) && !is_hermitian(a)) return {x, singular};
  return {choose(anywhere(against_hermitian(a)), x, x / 2 + ctranspose(x) / 2), singular};
}

Array pseudo_inverse(const Array& a, std::optional<double> tolerance) {
  require_matrix("pinv", a);
  const CheckedScope scope(a);
  const auto [u, values, v] = svd(a, FactorSize::economy);
  if (a.count() == 0) return filled(a, type_of(values), 0, {a.extent(1), a.extent(0)});
  const auto longer = static_cast<double>(std::max(a.extent(0), a.extent(1)));
  const Array least = tolerance
                          ? filled(a, type_of(values), *tolerance)
                          : part_along(values, 0, 0, 1) * (longer * epsilon_of(type_of(values)));
  return matrix_product(v * transpose(reciprocals(values, least)), ctranspose(u));
}

double reciprocal_condition(const Array& a) {
  require_square("rcond", a);
  const CheckedScope scope(a);
  return a.count() == 0 ? INFINITY : Factorization(as_narrowed("rcond", a)).reciprocal_condition();
}

PageSolution page_solve(const Array& a, const Array& b) {
  if (a.extent(0) == 1 && a.extent(1) == 1 && b.extent(0) != 1) return {b / a, {}};
  const CheckedScope scope(a, b);
  return solve_pages("pagemldivide", a, b);
}

PageSolution page_inverse(const Array& given) {
  require_square_pages("pageinv", given);
  const CheckedScope scope(given);
  const Array a = as_narrowed("pageinv", given);
  return solve_pages("pageinv", a, identity_like(a));
}

Array page_reciprocal_condition(const Array& a) {
  const Array inverses = page_inverse(a).x;
  const Array conditions = 1 / one_norm(a) / one_norm(inverses);
  return select(isnan(conditions), constant(a.runtime(), 0.0), conditions);
}

}  // namespace arrayport
