#include <algorithm>

#include "routines/routines.hpp"

namespace arrayport::cpu {
namespace {

using lapack::Int;
using sdk::Routine;

template <class T>
void solve_triangle(const Routine& routine, const Page& page) {
  // Up to here, a pass over the triangle for each column beats packing it.
  constexpr Int few_columns = 2;
  const Int m = routine.m;
  const Int n = routine.n;
  const Int lda = page.leading(0);
  const CBLAS_UPLO triangle = routine.has(AP_UPPER) ? CblasUpper : CblasLower;
  const CBLAS_TRANSPOSE turn = turn_of(routine, AP_TRANSPOSE_A, AP_CONJUGATE_A);
  const CBLAS_DIAG diagonal = routine.has(AP_UNIT_DIAGONAL) ? CblasUnit : CblasNonUnit;
  if (n > few_columns) {
    return lapack::trsm(triangle, turn, diagonal, m, n, page.data<T>(0), lda, page.data<T>(1), m);
  }
  for (std::int64_t column = 0; column < n; ++column) {
    lapack::trsv(triangle, turn, diagonal, m, page.data<T>(0), lda, page.data<T>(1) + column * m);
  }
}

}  // namespace

Solver find_triangular_solve(const Routine& routine, int threads) {
  narrow(routine, std::max(routine.m, routine.n));
  Solver solver = lapack::with_floating(routine.type, [&]<class T>(T) {
    return page_by_page(routine, threads, 0,
                        [routine](const Page& page) { solve_triangle<T>(routine, page); });
  });
  return {[routine, solver](const Page& first) {
    narrow(routine, first.leading(0));
    solver.run(first);
  }};
}

}  // namespace arrayport::cpu
