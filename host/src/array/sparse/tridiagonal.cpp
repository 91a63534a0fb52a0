// Tridiagonal systems, by cyclic reduction. That does not pivot, so it needs a dominant diagonal.
#include <array>

#include "arrayport/arrayport.hpp"

namespace arrayport {
namespace {

// Row k says: below[k] x[k - 1] + middle[k] x[k] + above[k] x[k + 1] = right[k, :].
struct Tridiagonal {
  Array below;
  Array middle;
  Array above;
  Array right;

  // `count` rows from row `first` on, counted from 1, and two apart.
  Tridiagonal alternate_rows(std::int64_t first, Extent count) const {
    const std::array<Subscript, 2> rows{Slice{first, 2, count}, All{}};
    return {index(below, rows), index(middle, rows), index(above, rows), index(right, rows)};
  }

  // With one more row, which says that one more unknown is zero.
  Tridiagonal lengthened() const {
    const auto longer = [](const Array& x) {
      return resize(x, x.shape().with_extent(0, x.extent(0) + 1));
    };
    return {longer(below), concatenate(std::array{middle, constant(middle.runtime(), 1.0)}, 0),
            longer(above), longer(right)};
  }
};

Array leading_rows(const Array& x, Extent count) { return resize(x, {count, x.extent(1)}); }

// The odd rows eliminate their unknowns from the even ones, which make a system of half the size.
Array solve_by_reduction(const Tridiagonal& system) {
  const Extent n = system.middle.count();
  if (n == 1) return system.right / system.middle;
  if (n % 2 == 0) return leading_rows(solve_by_reduction(system.lengthened()), n);

  const Tridiagonal before = system.alternate_rows(1, n / 2);
  const Tridiagonal even = system.alternate_rows(2, n / 2);
  const Tridiagonal after = system.alternate_rows(3, n / 2);
  const Array up = -even.below / before.middle;
  const Array down = -even.above / after.middle;
  const Array solved =
      solve_by_reduction({up * before.below, even.middle + up * before.above + down * after.below,
                          down * after.above, even.right + up * before.right + down * after.right});

  const Tridiagonal odd = system.alternate_rows(1, n / 2 + 1);
  const Array next = leading_rows(solved, n / 2 + 1);
  const Array previous = circshift(next, std::array<std::int64_t, 1>{1});
  const Array others = (odd.right - odd.below * previous - odd.above * next) / odd.middle;
  const Shape row{1, next.count()};
  const Array in_turn = concatenate(std::array{reshape(others, row), reshape(next, row)}, 0);
  return leading_rows(reshape(in_turn, {n + 1, next.extent(1)}), n);
}

bool is_true_throughout(const Array& condition) {
  return download<double>(cast(all(condition, Axes::all()), ElementType::f64)).front() != 0;
}

}  // namespace

Array solve_tridiagonal(const SparseArray& a, const Array& b) {
  const Extent n = a.extent(0);
  const auto require = [&](bool holds, const char* what) {
    if (!holds) {
      throw Error(ErrorCode::unsupported, "operator \\: the ", a.shape(), " sparse system is not ",
                  what);
    }
  };
  require(n > 1 && a.extent(1) == n && b.shape() == Shape{n, b.extent(1)} && b.count() > 0,
          "square");
  require(a.nonzero_count() <= 3 * n, "tridiagonal");
  const Triplets entries = find(a);
  const Array offsets = entries.columns - entries.rows;
  require(is_true_throughout(abs(offsets) <= 1), "tridiagonal");

  const Array zero = constant(b.runtime(), 0.0);
  const auto band = [&](double offset) {
    return accumulate_at(Accumulation::sum, entries.rows, n,
                         select(offsets == offset, entries.values, zero), zero);
  };
  const Tridiagonal system{band(-1), band(0), band(1), cast(b, ElementType::f64)};
  require(is_true_throughout(abs(system.middle) > abs(system.below) + abs(system.above)),
          "diagonally dominant");
  Array x = solve_by_reduction(system);
  require(is_true_throughout(isfinite(x)), "finite");
  return x;
}

}  // namespace arrayport
