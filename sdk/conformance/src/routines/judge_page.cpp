// The ratios are those of LAPACK's own tests: a residual, over what rounding alone would leave.
#include <algorithm>
#include <cmath>

#include "require.hpp"
#include "routines/page.hpp"

namespace arrayport::conformance {
namespace {

using sdk::Routine;
using sdk::RoutineKind;

constexpr double threshold = 30;

std::uint64_t whole(Complex z) { return static_cast<std::uint64_t>(std::llround(z.real())); }

Matrix magnitudes(const Matrix& a) {
  return {a.rows, a.columns, [&](auto i, auto j) { return abs(a(i, j)); }};
}

// Its product with A has A's rows in that order.
Matrix permutation(const Matrix& order) {
  Matrix p(order.rows, order.rows);
  std::vector<bool> is_seen(order.rows);
  for (std::uint64_t i = 0; i < order.rows; ++i) {
    const std::uint64_t from = whole(order(i, 0));
    require(from < order.rows && !is_seen[from], "the order is not a permutation, at ", i);
    is_seen[from] = true;
    p(i, from) = 1;
  }
  return p;
}

struct Judge {
  const Routine& routine;
  Content content;
  const Page& before;
  const Page& after;

  const Matrix& a = before[0];
  double epsilon = epsilon_of(routine.type);
  double order = static_cast<double>(std::max(a.rows, a.columns));

  void small(const char* what, double residual, double scale) const {
    const double ratio = residual == 0 ? 0 : residual / scale / epsilon;
    require(ratio < threshold, "the test ratio of ", what, " is ", ratio);
  }

  void factors(const char* what, const Matrix& original, const Matrix& product) const {
    small(what, one_norm(original - product), order * one_norm(original));
  }

  void orthonormal(const char* what, const Matrix& q) const {
    small(what, one_norm(identity(q.columns) - adjoint(q) * q), order);
  }

  void solves(const Matrix& matrix, const Matrix& x) const {
    small("B - A X", one_norm(before[1] - matrix * x), one_norm(matrix) * one_norm(x));
  }

  // Without vectors, values are held to the traces of the matrix's first powers.
  void has_spectrum(const Matrix& matrix, const Matrix& values) const {
    Matrix power = matrix;
    Matrix expected = values;
    for (int exponent = 1; exponent <= 3; ++exponent) {
      small("a trace", abs(trace(power) - trace(expected)),
            order * std::pow(frobenius_norm(matrix), exponent));
      power = power * matrix;
      expected = expected * values;
    }
  }

  void info_is(std::uint64_t expected) const {
    require(whole(after.back()(0, 0)) == expected, "info is ", after.back()(0, 0).real(), ", not ",
            expected);
  }
  std::uint64_t failure() const { return content == Content::singular ? failing_column(a) + 1 : 0; }

  Matrix turned(const Matrix& matrix, unsigned transposes, unsigned conjugates) const {
    return routine.has(transposes) ? transposed(matrix, routine.has(conjugates)) : matrix;
  }

  void multiplies(const Matrix& left, const Matrix& right, const Matrix& result) const {
    const Matrix expected = left * right;
    const Matrix bound = magnitudes(left) * magnitudes(right);
    for (std::uint64_t j = 0; j < result.columns; ++j) {
      for (std::uint64_t i = 0; i < (routine.has(AP_UPPER) ? j + 1 : result.rows); ++i) {
        if (!is_finite(expected(i, j)) && !is_finite(result(i, j))) continue;
        small("an element", abs(result(i, j) - expected(i, j)), bound(i, j).real());
      }
    }
  }

  void sparse_product() const {
    Matrix s(routine.m, routine.k);
    for (std::uint64_t i = 0; i < routine.m; ++i) {
      for (std::uint64_t at = whole(a(i, 0)); at < whole(a(i + 1, 0)); ++at) {
        s(i, whole(before[1](at, 0))) = before[2](at, 0);
      }
    }
    multiplies(s, before[3], after[4]);
  }

  void triangular_solve() const {
    if (content == Content::singular) return require(!is_finite(after[1]), "X is finite");
    const Matrix used = triangle(a, routine.has(AP_UPPER), routine.has(AP_UNIT_DIAGONAL));
    solves(turned(used, AP_TRANSPOSE_A, AP_CONJUGATE_A), after[1]);
  }

  void solve() const {
    info_is(failure());
    if (failure() == 0) solves(a, after[2]);
  }

  void lu() const {
    info_is(failure());
    const std::uint64_t least = std::min(a.rows, a.columns);
    const Matrix l = triangle(leading(after[0], a.rows, least), false, true);
    const Matrix u = triangle(leading(after[0], least, a.columns), true);
    for (const Complex value : l.values) require(abs(value) < 1.42, "a pivot was not the largest");
    // The adjoint has the permutation on the right, where its zeros cost nothing.
    factors("P A - L U", adjoint(adjoint(a) * adjoint(permutation(after[1]))), l * u);
  }

  void cholesky() const {
    info_is(failure());
    const std::uint64_t right = failure() == 0 ? a.rows : failure() - 1;
    const Matrix l = triangle(leading(after[0], right, right), false);
    const Matrix original(right, right,
                          [&](auto i, auto j) { return i < j ? conj(a(j, i)) : a(i, j); });
    factors("A - L L'", original, l * adjoint(l));
  }

  void qr() const {
    const Matrix r = triangle(after[0], true);
    const Matrix original = routine.has(AP_PIVOT) ? a * adjoint(permutation(after[2])) : a;
    for (std::uint64_t j = 1; routine.has(AP_PIVOT) && j < std::min(r.rows, r.columns); ++j) {
      require(abs(r(j, j)) <= 1.1 * abs(r(j - 1, j - 1)), "R's diagonal grows, at ", j);
    }
    if (routine.k == 0) return factors("A' A - R' R", adjoint(original) * original, adjoint(r) * r);
    factors("A - Q R", original, after[1] * leading(r, routine.k, r.columns));
    orthonormal("I - Q' Q", after[1]);
  }

  void svd() const {
    info_is(0);
    for (std::uint64_t j = 0; j < routine.n; ++j) {
      const double next = j + 1 < routine.n ? after[1](j + 1, 0).real() : 0;
      require(after[1](j, 0).real() >= next, "the values are out of order, at ", j);
    }
    const Matrix s = diagonal(after[1]);
    if (routine.k == 0) return has_spectrum(adjoint(a) * a, s * s);
    factors("A - U S V'", a, leading(after[2], routine.m, routine.n) * s * after[3]);
    orthonormal("I - U' U", after[2]);
    orthonormal("I - V V'", after[3]);
  }

  void hermitian_eigen() const {
    info_is(0);
    for (std::uint64_t j = 1; j < routine.m; ++j) {
      require(after[1](j - 1, 0).real() <= after[1](j, 0).real(), "the values are out of order");
    }
    if (!routine.has(AP_VECTORS)) return has_spectrum(a, diagonal(after[1]));
    factors("A - V D V'", a, after[0] * diagonal(after[1]) * adjoint(after[0]));
    orthonormal("I - V' V", after[0]);
  }

  void eigen() const {
    info_is(0);
    const Matrix& values = after[1];
    Matrix v = after[2];
    for (std::uint64_t j = 0; j < routine.m && !is_complex(routine.type); ++j) {
      if (values(j, 0).imag() == 0) continue;
      require(
          values(j, 0).imag() > 0 && j + 1 < routine.m && values(j + 1, 0) == conj(values(j, 0)),
          "value ", j, " is not the first of a conjugate pair");
      for (std::uint64_t i = 0; i < v.rows && v.columns > 0; ++i) {
        v(i, j) = {v(i, j).real(), v(i, j + 1).real()};
        v(i, j + 1) = conj(v(i, j));
      }
      ++j;
    }
    if (!routine.has(AP_VECTORS)) return has_spectrum(a, diagonal(values));
    small("A V - V D", one_norm(a * v - v * diagonal(values)), one_norm(a) * one_norm(v));
    const Matrix products = adjoint(v) * v;
    for (std::uint64_t j = 0; j < routine.m; ++j) {
      small("a vector's length", abs(products(j, j) - 1.0), 1);
    }
  }

  void fft() const {
    const std::uint64_t n = routine.n;
    const std::uint64_t k = routine.k;
    const Matrix input(routine.m, a.columns, [&](auto i, auto j) {
      if (i < a.rows) return a(i, j);
      return conj(a(routine.m - i, (n - j % n) % n + (k - j / n) % k * n));
    });
    const Matrix expected =
        leading(fourier(input, n, routine.has(AP_INVERSE)), after[1].rows, a.columns);
    small("the transform", frobenius_norm(after[1] - expected),
          frobenius_norm(expected) * std::log2(input.values.size()));
  }

  void fft_across() const {
    for (std::uint64_t i = 0; i < routine.m; ++i) {
      const auto row_of = [&](const Matrix& page) {
        return Matrix(routine.n, 1, [&](auto j, auto /*column*/) { return page(i, j); });
      };
      const Matrix expected = fourier(row_of(a), 1, routine.has(AP_INVERSE));
      small("the transform", frobenius_norm(row_of(after[1]) - expected),
            frobenius_norm(expected) * std::log2(routine.n));
    }
  }

  // Little is promised of such a page, except that it does not pass for a sound one.
  void non_finite() const {
    const bool has_info = routine.kind == RoutineKind::solve || routine.kind == RoutineKind::lu ||
                          routine.kind == RoutineKind::cholesky;
    bool shows = has_info && whole(after.back()(0, 0)) != 0;
    for (std::size_t slot = 0; slot < after.size(); ++slot) {
      const bool is_half = routine.kind == RoutineKind::cholesky;
      shows |= routine.operand(slot).is_written() &&
               !is_finite(is_half ? triangle(after[slot], false) : after[slot]);
    }
    require(shows, "NaN went in, and nothing shows it");
    if (routine.kind == RoutineKind::lu) permutation(after[1]);
  }
};

}  // namespace

void judge_page(const Routine& routine, Content content, const Page& before, const Page& after) {
  const Judge judge{routine, content, before, after};
  const bool multiplies =
      routine.kind == RoutineKind::product || routine.kind == RoutineKind::sparse_product;
  if (content == Content::non_finite && !multiplies) return judge.non_finite();
  switch (routine.kind) {
    case RoutineKind::product:
      return judge.multiplies(judge.turned(before[0], AP_TRANSPOSE_A, AP_CONJUGATE_A),
                              judge.turned(before[1], AP_TRANSPOSE_B, AP_CONJUGATE_B), after[2]);
    case RoutineKind::triangular_solve: return judge.triangular_solve();
    case RoutineKind::solve: return judge.solve();
    case RoutineKind::lu: return judge.lu();
    case RoutineKind::cholesky: return judge.cholesky();
    case RoutineKind::qr: return judge.qr();
    case RoutineKind::svd: return judge.svd();
    case RoutineKind::hermitian_eigen: return judge.hermitian_eigen();
    case RoutineKind::eigen: return judge.eigen();
    case RoutineKind::fft: return judge.fft();
    case RoutineKind::fft_across: return judge.fft_across();
    case RoutineKind::sparse_product: return judge.sparse_product();
  }
}

}  // namespace arrayport::conformance
