// The shapes, types and parts of matrices and their pages. All of it needs an open Scope.
#pragma once

#include <string_view>

#include "array/core/internals.hpp"

namespace arrayport {

Extent page_count(const Shape& shape);
// As many pages as `shape` has, each rows x columns.
Shape with_page_size(const Shape& shape, Extent rows, Extent columns);
// The later axes of both, broadcast, after a 1x1 page.
Shape common_pages(std::string_view operation, const Shape& a, const Shape& b);
// `x` with as many pages as `pages` has.
Array over_pages(const Array& x, const Shape& pages);

// These throw `invalid`, or `wrong_type` for integers.
void require_matrix(std::string_view operation, const Array& x);
void require_square(std::string_view operation, const Array& x);
void require_square_pages(std::string_view operation, const Array& x);
Array as_floating(std::string_view operation, const Array& x);
// As above, and real if Octave would have narrowed it.
Array as_narrowed(std::string_view operation, const Array& x);
[[noreturn]] void reject_shapes(std::string_view operation, const Shape& a, const Shape& b);

double epsilon_of(ElementType type);

// Real, with the size and precision of a square page of `a`.
Array identity_like(const Array& a);
Array leading_block(const Array& x, Extent rows, Extent columns);
// Columns, one for each page.
Array diagonal_of(const Array& x);
Array upper_triangle(const Array& x);
// Whether each place of a page like those of `x` is above the diagonal, or on it.
Array above_diagonal(const Array& x);
Array on_diagonal(const Array& x);
// Row i of each page of the result is row order[i] of that page of `x`.
Array rows_in_order(const Array& x, const Array& order);

// Where an element keeps a matrix from being so.
Array against_upper_triangular(const Array& x);
Array against_lower_triangular(const Array& x);
Array against_hermitian(const Array& x);

// One logical, recorded with no wait.
Array anywhere(const Array& condition);
// Waits for the answer, which a corner of the matrix usually settles.
bool holds_somewhere(const Array& condition);
bool is_upper_triangular(const Array& x);
bool is_lower_triangular(const Array& x);
bool is_hermitian(const Array& x);
bool is_finite(const Array& x);
// The largest sum of magnitudes down a column. It is NaN if any is.
Array one_norm(const Array& x);

}  // namespace arrayport
