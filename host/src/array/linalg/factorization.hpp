#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "array/core/internals.hpp"

namespace arrayport {

// A square matrix that is not empty, in the factors that Octave would solve it by.
// It needs a `CheckedScope`, and throws `unsupported` on finding that the matrix is not finite.
class Factorization {
 public:
  // In the order that Octave tries them.
  enum class Form : std::uint8_t { upper, lower, cholesky, lu };

  explicit Factorization(const Array& a);
  // It takes `a` to have that form, and does not wait to see.
  Factorization(const Array& a, Form form);

  // The factors, and their `reciprocal_condition_under(bound)`.
  using Judged = std::pair<Factorization, std::optional<double>>;
  // Where waits are dear, it takes only one for a matrix that is far from singular and has the form
  // that a loop's earlier turns foretell.
  static Judged judged(const Array& a, double bound);
  // The same for A \ B, with a bound that never varies. A stored matrix that is solved with a
  // second time keeps its factors, until it changes or the epoch ends.
  static Judged to_solve_with(const Array& a, double bound);

  // `b` has the matrix's type.
  Array solve(const Array& b) const;

  // 0 if the matrix is exactly singular.
  double reciprocal_condition() const;
  // The same if it is no more than `bound`. It is quick where it is far above that.
  std::optional<double> reciprocal_condition_under(double bound) const;

 private:
  // Only the parts that it is given.
  Factorization(Array a, Form form, Array factors)
      : matrix_(std::move(a)), factors_(std::move(factors)), form_(form) {}

  // With the rows as pivoting left them, which changes no norm.
  Array solve_factors(const Array& b) const;
  Array solve_adjoint_factors(const Array& b) const;
  double estimate_norm_of_inverse() const;
  // The solution for a right-hand side with no pattern. A NaN anywhere in the factors reaches it.
  Array probe() const;
  // Of the reciprocal condition number.
  bool is_far_above(double bound) const;
  // Logical numbers, recorded with no wait. `image` is the probe.
  Array may_be_under(double bound, const Array& image) const;
  Array has_other_form() const;

  Array matrix_;
  Array factors_;
  std::optional<Array> order_;
  Form form_;
  std::optional<Array> info_;   // of Cholesky's method
  bool is_indefinite_ = false;  // so that method was tried, and failed
};

}  // namespace arrayport
