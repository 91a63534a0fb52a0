#include "array/linalg/matrices.hpp"

#include <algorithm>
#include <limits>

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "array/core/promotion.hpp"
#include "array/layout/region.hpp"
#include "array/reductions/reduction.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

Array compare_row_with_column(Op comparison, const Array& x) {
  return apply(comparison, positions(x.runtime(), {x.extent(0), 1}),
               positions(x.runtime(), {1, x.extent(1)}));
}

}  // namespace

Extent page_count(const Shape& shape) { return with_page_size(shape, 1, 1).count(); }

Shape with_page_size(const Shape& shape, Extent rows, Extent columns) {
  Extents extents(shape.extents().begin(), shape.extents().end());
  extents[0] = rows;
  extents[1] = columns;
  return Shape(span_of(extents));
}

Shape common_pages(std::string_view operation, const Shape& a, const Shape& b) {
  for (Axis axis = 2; axis < a.rank(); ++axis) {
    if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1) reject_shapes(operation, a, b);
  }
  return broadcast_shape(with_page_size(a, 1, 1), with_page_size(b, 1, 1));
}

Array over_pages(const Array& x, const Shape& pages) {
  return stretch(x, with_page_size(pages, x.extent(0), x.extent(1)));
}

void require_matrix(std::string_view operation, const Array& x) {
  if (x.shape().rank() > 2) {
    throw Error(ErrorCode::invalid, operation, ": a ", x.shape(), " array is not a matrix");
  }
}

void require_square(std::string_view operation, const Array& x) {
  if (x.shape() != Shape{x.extent(0), x.extent(0)}) {
    throw Error(ErrorCode::invalid, operation, ": a ", x.shape(), " array is not a square matrix");
  }
}

void require_square_pages(std::string_view operation, const Array& x) {
  if (x.extent(0) != x.extent(1)) {
    throw Error(ErrorCode::invalid, operation, ": the pages of a ", x.shape(),
                " array are not square");
  }
}

Array as_floating(std::string_view operation, const Array& x) {
  if (is_integer(x)) {
    throw Error(ErrorCode::wrong_type, operation, ": not defined for ", type_of(x), " values");
  }
  return floating(x);
}

Array as_narrowed(std::string_view operation, const Array& x) {
  narrow(x);
  return as_floating(operation, x);
}

void reject_shapes(std::string_view operation, const Shape& a, const Shape& b) {
  throw Error(ErrorCode::nonconformant, operation, ": nonconformant arguments (op1 is ", a,
              ", op2 is ", b, ")");
}

double epsilon_of(ElementType type) {
  return part_type(type) == ElementType::f32 ? std::numeric_limits<float>::epsilon()
                                             : std::numeric_limits<double>::epsilon();
}

Array identity_like(const Array& a) {
  return eye(a.runtime(), a.part_type(), a.extent(0), a.extent(0));
}

Array leading_block(const Array& x, Extent rows, Extent columns) {
  if (rows == x.extent(0) && columns == x.extent(1)) return x;
  const Shape shape = with_page_size(x.shape(), rows, columns);
  return view(x, shape, map_of(corner_of(x.shape(), shape)));
}

Array diagonal_of(const Array& x) {
  const Extent length = std::min(x.extent(0), x.extent(1));
  Strided map;
  map.add_axis(length, static_cast<std::int64_t>(x.extent(0)) + 1);
  map.add_axis(page_count(x.shape()), static_cast<std::int64_t>(x.extent(0) * x.extent(1)));
  return view(x, with_page_size(x.shape(), length, 1), std::move(map));
}

Array above_diagonal(const Array& x) { return compare_row_with_column(Op::less, x); }
Array on_diagonal(const Array& x) { return compare_row_with_column(Op::equal, x); }

Array upper_triangle(const Array& x) {
  return choose(compare_row_with_column(Op::less_equal, x), x, filled(x, type_of(x), 0));
}

Array rows_in_order(const Array& x, const Array& order) {
  const Array columns = positions(x.runtime(), x.shape().with_extent(0, 1));
  return take(x,
              apply(Op::add, convert(order, ElementType::i64), scaled_index(columns, x.extent(0))));
}

Array anywhere(const Array& condition) { return reduce_all(AP_OP_FOLD_MAXIMUM, condition); }

bool holds_somewhere(const Array& condition) {
  constexpr Extent corner = 8;
  const bool is_large = condition.count() > 64 * corner * corner;
  return (is_large && holds_anywhere(leading_block(condition, std::min(corner, condition.extent(0)),
                                                   std::min(corner, condition.extent(1))))) ||
         holds_anywhere(condition);
}

Array against_upper_triangular(const Array& x) {
  return (!compare_row_with_column(Op::less_equal, x)) & apply(Op::not_equal, x, 0);
}
Array against_lower_triangular(const Array& x) {
  return above_diagonal(x) & apply(Op::not_equal, x, 0);
}
Array against_hermitian(const Array& x) { return apply(Op::not_equal, x, ctranspose(x)); }

bool is_upper_triangular(const Array& x) { return !holds_somewhere(against_upper_triangular(x)); }
bool is_lower_triangular(const Array& x) { return !holds_somewhere(against_lower_triangular(x)); }
bool is_hermitian(const Array& x) { return !holds_somewhere(against_hermitian(x)); }

bool is_finite(const Array& x) { return !holds_anywhere(!isfinite(x)); }

Array one_norm(const Array& x) { return max(sum(abs(x), 0), 1, Nans::include); }

}  // namespace arrayport
