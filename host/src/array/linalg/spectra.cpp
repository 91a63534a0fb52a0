// Singular values and eigenvalues.
#include <algorithm>
#include <cmath>

#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/linalg/matrices.hpp"
#include "array/linalg/routines.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/linalg.hpp"
#include "arrayport/pages.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

// `a` is not wide. Its pages that are not finite, on which a library may never finish, become zero.
routine::Spectrum decompose(const Array& a, Extent columns_of_u) {
  if (!repays_fewer_waits(graph_of(a), node_of(a)) && is_finite(a))
    return routine::svd(a, columns_of_u);
  const Array is_good = all(isfinite(a), Axes({0, 1}));
  const auto spoil = [&](const Array& x, double with) {
    return choose(is_good, x, filled(x, type_of(x), with));
  };
  const auto [values, left, right] = routine::svd(spoil(a, 0), columns_of_u);
  return {spoil(values, NAN), spoil(left, NAN), spoil(right, NAN)};
}

Array no_values(const Array& a) {
  const Extent count = std::min(a.extent(0), a.extent(1));
  return filled(a, a.part_type(), 0, with_page_size(a.shape(), count, 1));
}

Array eigen_operand(const Array& given) {
  require_square("eig", given);
  Array a = as_narrowed("eig", given);
  if (!is_finite(a)) throw Error(ErrorCode::invalid, "eig: the matrix holds Inf or NaN");
  return a;
}

// A conjugate pair's two real columns hold the parts of the vector whose value is above the axis.
Array unpacked(const Array& columns, const Array& values) {
  const Array side = transpose(sign(imag(values)));
  const Array here = positions(columns.runtime(), columns.shape());
  const Array step = convert(side * static_cast<double>(columns.extent(0)), ElementType::i64);
  const Array other = take(columns, apply(Op::add, here, step));
  const Array zero = filled(columns, type_of(columns), 0);
  return unchanged(apply(Op::complex, choose(side < 0, other, columns),
                         choose(side < 0, -columns, choose(side > 0, other, zero))));
}

}  // namespace

Svd svd(const Array& given, FactorSize size) {
  const CheckedScope scope(given);
  const Array a = as_narrowed("svd", given);
  const Extent m = a.extent(0);
  const Extent n = a.extent(1);
  if (m < n) {
    const auto [u, values, v] = svd(page_ctranspose(a), size);
    return {v, values, u};
  }
  const Extent columns_of_u = size == FactorSize::full ? m : n;
  if (a.count() == 0) {
    return {over_pages(eye(a.runtime(), a.part_type(), m, columns_of_u), a.shape()), no_values(a),
            over_pages(eye(a.runtime(), a.part_type(), n, n), a.shape())};
  }
  const auto [values, left, right] = decompose(a, columns_of_u);
  return {left, values, page_ctranspose(right)};
}

Array singular_values(const Array& given) {
  const CheckedScope scope(given);
  const Array a = as_narrowed("svd", given);
  if (a.count() == 0) return no_values(a);
  return decompose(a.extent(0) < a.extent(1) ? page_transpose(a) : a, 0).values;
}

Eigen eigen(const Array& given) {
  const CheckedScope scope(given);
  const Array a = eigen_operand(given);
  if (a.count() == 0) return {a, no_values(a)};
  if (is_hermitian(a)) {
    const routine::Spectrum found = routine::hermitian_eigen(a, AP_VECTORS);
    return {found.right, found.values};
  }
  const routine::Spectrum found = routine::eigen(a, AP_VECTORS);
  narrow(found.values);
  const bool is_packed = !is_complex(a) && is_complex(found.values);
  return {is_packed ? unpacked(found.right, found.values) : found.right, found.values};
}

Array eigenvalues(const Array& given) {
  const CheckedScope scope(given);
  const Array a = eigen_operand(given);
  if (a.count() == 0) return no_values(a);
  return (is_hermitian(a) ? routine::hermitian_eigen(a, 0) : routine::eigen(a, 0)).values;
}

// With B = L L', the values are those of inv(L) A inv(L)'.
Eigen eigen(const Array& given_a, const Array& given_b) {
  const CheckedScope scope(given_a, given_b);
  Array a = eigen_operand(given_a);
  Array b = eigen_operand(given_b);
  if (a.shape() != b.shape()) {
    throw Error(ErrorCode::invalid, "eig: A is ", a.shape(), ", but B is ", b.shape());
  }
  const ElementType type = common_type("eig", type_of(a), type_of(b));
  a = convert(a, type);
  b = convert(b, type);
  if (a.count() == 0) return {a, no_values(a)};
  if (!is_hermitian(a) || !is_hermitian(b)) {
    throw Error(ErrorCode::unsupported, "eig: the two matrices are not both Hermitian");
  }
  const auto [lower, info] = routine::cholesky(b);
  if (const auto failure = routine::failure("potrf", info)) {
    throw Error(ErrorCode::unsupported, "eig: B is not positive definite (", *failure, ")");
  }
  const Array half = routine::triangular_solve(lower, 0, a);
  const routine::Spectrum found =
      routine::hermitian_eigen(routine::triangular_solve(lower, 0, ctranspose(half)), AP_VECTORS);
  return {routine::triangular_solve(ctranspose(lower), AP_UPPER, found.right), found.values};
}

}  // namespace arrayport
