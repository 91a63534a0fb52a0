// LU, Cholesky and QR.
#include <algorithm>
#include <array>
#include <complex>
#include <numeric>
#include <valarray>
#include <vector>

#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "array/linalg/matrices.hpp"
#include "array/linalg/routines.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/index.hpp"
#include "arrayport/linalg.hpp"
#include "arrayport/matrix.hpp"
#include "arrayport/pages.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

Array from_one(const Array& order) {
  return counted_from_one(reshape(order, {1, order.count()}), order.count());
}

// Vendors' libraries have no QR with pivoting. But the order of a few columns follows from their
// small triangular factor, and is a decision that the host can make.
constexpr Extent few_columns = 32;

// At each step, the column that is longest once those before it are projected out.
Array pivot_order(const Array& triangle) {
  using Number = std::complex<double>;
  using Column = std::valarray<Number>;
  const Extent n = triangle.extent(1);
  const std::vector<Number> r = download<Number>(cast(triangle, ElementType::complex_f64));
  std::vector<Column> columns;
  for (Extent k = 0; k < n; ++k) columns.emplace_back(&r[k * n], n);
  const auto dot = [&](std::int64_t a, std::int64_t b) {
    return (columns[a].apply([](Number z) { return std::conj(z); }) * columns[b]).sum();
  };
  std::vector<std::int64_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  for (auto next = order.begin(); next != order.end(); ++next) {
    std::iter_swap(next, std::max_element(next, order.end(), [&](std::int64_t a, std::int64_t b) {
                     return dot(a, a).real() < dot(b, b).real();
                   }));
    const Number square = dot(*next, *next);
    for (auto later = next + 1; later != order.end() && square != 0.0; ++later) {
      columns[*later] -= columns[*next] * (dot(*next, *later) / square);
    }
  }
  return upload<std::int64_t>(triangle.runtime(), {n, 1}, order);
}

Qr qr_of_few_columns(const Array& a, FactorSize size) {
  const Extent n = a.extent(1);
  const Array triangle = upper_triangle(leading_block(routine::qr(a, 0).r, n, n));
  const Array order = pivot_order(triangle / max(abs(triangle), Axes::all()));
  Qr factors = qr(index(a, std::array<Subscript, 2>{All{}, Positions{order, n}}), size);
  factors.order = from_one(order);
  return factors;
}

}  // namespace

Lu lu(const Array& given) {
  require_matrix("lu", given);
  const CheckedScope scope(given);
  const Array a = as_narrowed("lu", given);
  const Extent m = a.extent(0);
  const Extent steps = std::min(m, a.extent(1));
  if (steps == 0) {
    return {leading_block(a, m, 0), leading_block(a, 0, a.extent(1)),
            from_one(positions(a.runtime(), {m, 1}))};
  }
  const routine::Lu packed = routine::lu(a);
  const Array left = leading_block(packed.factors, m, steps);
  return {choose(on_diagonal(left), filled(a, type_of(a), 1), tril(left)),
          upper_triangle(leading_block(packed.factors, steps, a.extent(1))),
          from_one(packed.order)};
}

Cholesky cholesky(const Array& given) {
  require_square("chol", given);
  const CheckedScope scope(given);
  const Array a = as_narrowed("chol", given);
  if (a.count() == 0) return {a, 0};
  const auto [lower, info] = routine::cholesky(ctranspose(a));
  const auto failed_at = static_cast<Extent>(number_of(info));
  const Extent order = failed_at > 0 ? failed_at - 1 : a.extent(0);
  return {upper_triangle(ctranspose(leading_block(lower, order, order))), failed_at};
}

Qr qr(const Array& given, FactorSize size, Pivoting pivoting) {
  require_matrix("qr", given);
  const CheckedScope scope(given);
  const Array a = as_narrowed("qr", given);
  const Extent m = a.extent(0);
  const Extent n = a.extent(1);
  if (pivoting == Pivoting::none || a.count() == 0) {
    auto [q, r] = page_qr(a, size);
    return {std::move(q), std::move(r), from_one(positions(a.runtime(), {n, 1}))};
  }
  if (n <= std::min(m, few_columns)) return qr_of_few_columns(a, size);
  const Extent inner = size == FactorSize::full ? m : std::min(m, n);
  const routine::Qr packed = routine::qr(a, inner, AP_PIVOT);
  return {packed.q, upper_triangle(leading_block(packed.r, inner, n)), from_one(packed.order)};
}

Array page_cholesky(const Array& given) {
  require_square_pages("chol", given);
  const CheckedScope scope(given);
  Array a = as_narrowed("chol", given);
  if (a.count() == 0) return a;
  const auto [lower, info] = routine::cholesky(page_ctranspose(a));
  if (const auto failure = routine::failure("potrf", info)) {
    throw Error(ErrorCode::bad_value, "chol: input matrix must be positive definite (", *failure,
                ")");
  }
  return upper_triangle(page_ctranspose(lower));
}

std::pair<Array, Array> page_qr(const Array& given, FactorSize size) {
  const CheckedScope scope(given);
  const Array a = as_narrowed("qr", given);
  const Extent m = a.extent(0);
  const Extent inner = size == FactorSize::full ? m : std::min(m, a.extent(1));
  if (a.count() == 0) {
    return {over_pages(eye(a.runtime(), a.part_type(), m, inner), a.shape()),
            leading_block(a, inner, a.extent(1))};
  }
  const routine::Qr packed = routine::qr(a, inner);
  return {packed.q, upper_triangle(leading_block(packed.r, inner, a.extent(1)))};
}

}  // namespace arrayport
