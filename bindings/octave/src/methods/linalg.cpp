// Inverses, factorisations and spectra, in Octave's output forms.
#include "arrayport/linalg.hpp"

#include <cfloat>
#include <cmath>

#include "arrayport/permutation.hpp"
#include "convert.hpp"
#include "matrix_operators.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

using enum ElementType;

Array matrix_at(Call& call, int position) {
  if (call.value(position).ndims() > 2) decline("argument ", position + 1, " is not a matrix");
  return call.array(position);
}

Array finite_matrix_at(Call& call, int position) {
  Array a = matrix_at(call, position);
  if (to_plain(any(!isfinite(a), Axes::all())).is_true()) decline("the matrix is not finite");
  return a;
}

// What Octave gives for an empty matrix of any size and class.
Array no_matrix() { return zeros(runtime(), f64, {0, 0}); }

Array condition_of(const Array& a) {
  return cast(constant(runtime(), reciprocal_condition(a)), a.part_type() == f32 ? f32 : f64);
}

void decline_logical(Call& call) {
  if (OCTAVE_MAJOR_VERSION >= 9 && call.value(0).islogical()) decline("it is logical");
}

Results inverted(Call& call) {
  decline_logical(call);
  const Array a = call.array(0);
  if (a.count() == 0) return no_matrix();
  if (call.outputs() < 2) return warning_if_singular(inverse(a));
  return {inverse(a).x, condition_of(a)};
}

Results determinant_of(Call& call) {
  const Array a = finite_matrix_at(call, 0);
  if (a.count() == 0) return constant(runtime(), 1.0);
  if (call.outputs() < 2) return determinant(a);
  return {determinant(a), condition_of(a)};
}

Results lu_factors(Call& call) {
  const Array a = call.array(0);
  if (a.count() == 0) return std::vector(3, no_matrix());
  const bool wants_vector = call.option("vector");
  const auto [lower, upper, order] = lu(a);
  if (call.outputs() < 2) return resize(tril(lower, -1), a.shape()) + resize(upper, a.shape());
  if (call.outputs() > 2)
    return {lower, upper, wants_vector ? transpose(order) : permutation_matrix(order)};
  const Subscript back = sort_with_order(order, 1).order;
  return {index(lower, std::vector<Subscript>{back, All{}}), upper};
}

Results cholesky_factor(Call& call) {
  const bool is_lower = call.option("lower");
  if (!is_lower) call.option("upper");
  const Array a = call.array(0);
  if (a.count() == 0) return no_matrix();
  const auto [upper, failed_at] = cholesky(is_lower ? ctranspose(a) : a);
  if (failed_at > 0 && call.outputs() < 2) error("chol: input matrix must be positive definite");
  return {is_lower ? ctranspose(upper) : upper,
          constant(runtime(), static_cast<double>(failed_at))};
}

Results inverse_by_cholesky(Call& call) {
  const Array a = call.array(0);
  if (a.count() == 0) return no_matrix();
  const auto [upper, failed_at] = cholesky(a);
  if (failed_at > 0) decline("the matrix is not positive definite");
  const Array half = inverse(upper).x;
  return matrix_product(half, ctranspose(half));
}

// The trailing 0 that asks for economy size.
bool has_zero_flag(Call& call) {
  const int last = call.size() - 1;
  return last > 0 && call.value(last).numel() == 1 && call.number(last) == 0;
}

Results qr_factors(Call& call) {
  const Array a = call.array(0);
  const bool has_flag = has_zero_flag(call);
  const bool is_economy = call.option("econ") || has_flag;
  const bool wants_matrix = call.option("matrix");
  const bool economy_means_vector = OCTAVE_MAJOR_VERSION == 8 || OCTAVE_MAJOR_VERSION == 9;
  const bool wants_vector =
      call.option("vector") || has_flag || (is_economy && economy_means_vector && !wants_matrix);
  const int matrices = call.size() - (has_flag ? 1 : 0);
  if (matrices > 2 || (matrices == 2 && (call.outputs() != 2 || call.value(1).numel() == 1))) {
    decline("these arguments have no device form");
  }
  if (call.outputs() < 2) {
    const Array r = qr(a, FactorSize::economy).r;
    return is_economy ? r : resize(r, a.shape());
  }
  const auto [q, r, order] = qr(a, is_economy ? FactorSize::economy : FactorSize::full,
                                call.outputs() > 2 ? Pivoting::columns : Pivoting::none);
  if (matrices == 2) return {matrix_product(ctranspose(q), call.array(1)), r};
  return {q, r, wants_vector ? cast(order, q.part_type()) : transpose(permutation_matrix(order))};
}

Results singular_value_decomposition(Call& call) {
  const Array a = finite_matrix_at(call, 0);
  // Octave takes any number for 0, which leaves a wide matrix at full size.
  const bool has_number = call.has(1) && !std::isnan(call.number(1));
  const bool is_economy = call.option("econ") || (has_number && a.extent(0) > a.extent(1));
  if (call.outputs() < 2) return singular_values(a);
  const auto [u, values, v] = svd(a, is_economy ? FactorSize::economy : FactorSize::full);
  const Shape middle{u.extent(1), v.extent(1)};
  return {u, middle[0] == middle[1] ? diag(values) : resize(diag(values), middle), v};
}

// Of length 1, with a real largest element as LAPACK gives them.
Array left_eigenvectors(const Array& right) {
  const Solution inverted = inverse(right);
  if (inverted.singular) decline("the matrix has too few eigenvectors");
  const Array left = ctranspose(inverted.x);
  const Array unit = left / vector_norm(left, 2, 0);
  return is_complex(unit.type()) ? unit / sign(max(unit, 0)) : unit;
}

Results eigen_decomposition(Call& call) {
  const Array a = call.array(0);
  if (a.count() == 0) return std::vector(2, no_matrix());
  const bool wants_matrix = call.option("matrix") || (call.outputs() > 1 && !call.option("vector"));
  if (!wants_matrix) call.option("vector");
  call.option(call.has(1) ? "chol" : "balance");
  if (call.size() > 2 || !call.value(0).isfloat() || !call.value(call.size() - 1).isfloat()) {
    decline("these arguments have no device form");
  }
  const auto shaped = [&](const Array& values) { return wants_matrix ? diag(values) : values; };
  if (call.outputs() < 2 && !call.has(1)) return shaped(eigenvalues(a));

  const auto [vectors, values] = call.has(1) ? eigen(a, call.array(1)) : eigen(a);
  if (call.outputs() < 2) return shaped(values);
  if (call.outputs() == 2) return {vectors, shaped(values)};
  return {vectors, shaped(values), call.has(1) ? vectors : left_eigenvectors(vectors)};
}

Results pseudo_inverted(Call& call) {
  decline_logical(call);
  const Array a = finite_matrix_at(call, 0);
  if (a.count() == 0) return no_matrix();
  const double tolerance = call.has(1) ? call.number(1) : 0;
  if (!(tolerance >= 0)) decline("the tolerance is ", tolerance);
  return pseudo_inverse(a, tolerance > 0 ? std::optional(tolerance) : std::nullopt);
}

octave_value rank(Call& call) {
  const Array a = finite_matrix_at(call, 0);
  const Array values = singular_values(a);
  const double scale = static_cast<double>(std::max(a.extent(0), a.extent(1))) *
                       (a.part_type() == f32 ? FLT_EPSILON : DBL_EPSILON);
  const Array tolerance =
      call.has(1) ? constant(runtime(), call.number(1)) : max(values, 0) * scale;
  return to_plain(sum(values > tolerance, Axes::all()));
}

// Modified Gram-Schmidt, on which gmres rests.
Results orthogonalized(Call& call) {
  Array x = call.array(0);
  const Array basis = matrix_at(call, 1);
  if (x.shape() != Shape{basis.extent(0), 1}) decline("the sizes differ");
  std::vector<Array> lengths;
  for (Extent k = 1; k <= basis.extent(1); ++k) {
    const Array column =
        index(basis, std::vector<Subscript>{All{}, Slice{static_cast<std::int64_t>(k)}});
    x = x - lengths.emplace_back(dot(column, x, 0)) * column;
  }
  const Array rest = lengths.emplace_back(vector_norm(x, 2, 0));
  return {select(rest > 0, x / rest, x), concatenate(lengths, 1)};
}

}  // namespace

void install_linalg() {
  install_methods(group::algebra,
                  {
                      {"chol", cholesky_factor},
                      {"cholinv", inverse_by_cholesky},
                      {"det", determinant_of},
                      {"eig", eigen_decomposition},
                      in_m_file("eigs"),
                      {"expm", unary<matrix_exponential>},
                      {"inv", inverted},
                      {"inverse", inverted},
                      {"lu", lu_factors},
                      {"mgorth", orthogonalized},
                      {"pinv", pseudo_inverted, Data::first},
                      {"qr", qr_factors},
                      {"rank", rank, Data::first, Answer::plain},
                      {"rcond", [](Call& call) { return condition_of(call.array(0)); }},
                      {"svd", singular_value_decomposition, Data::first},
                      in_m_file("svds"),
                  });
}

}  // namespace arrayport::binding
