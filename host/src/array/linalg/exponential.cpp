// The exponential of a matrix, by scaling and squaring as Al-Mohy and Higham (2009) choose them.
#include <algorithm>
#include <array>
#include <cmath>

#include "array/core/scope.hpp"
#include "array/linalg/matrices.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/linalg.hpp"
#include "arrayport/matrix.hpp"

namespace arrayport {
namespace {

// The terms of the numerator of the diagonal Pade approximant to exp.
constexpr std::size_t pade_degree = 13;
constexpr auto pade_terms = [] {
  std::array<double, pade_degree + 1> terms{1};
  for (std::size_t k = 1; k <= pade_degree; ++k) {
    terms[k] = terms[k - 1] * static_cast<double>(pade_degree - k + 1) /
               static_cast<double>(k * (2 * pade_degree - k + 1));
  }
  return terms;
}();
// Up to this size it is exact to double precision, and its error starts with this times A^27.
constexpr double pade_reach = 5.37;
constexpr double pade_error_term = 8.83e-36;

struct EvenPowers {
  explicit EvenPowers(const Array& a)
      : second(matrix_product(a, a)),
        fourth(matrix_product(second, second)),
        sixth(matrix_product(fourth, second)) {}

  Array second;
  Array fourth;
  Array sixth;
};

// Of `scale` times the matrix.
Array pade_exponential(const Array& a, const EvenPowers& powers, double scale) {
  const double square = scale * scale;
  const Array a2 = powers.second * square;
  const Array a4 = powers.fourth * square * square;
  const Array a6 = powers.sixth * square * square * square;
  const auto every_other_term = [&](std::size_t first) {
    const auto three = [&](std::size_t k) {
      return pade_terms.at(k) * a2 + pade_terms.at(k + 2) * a4 + pade_terms.at(k + 4) * a6;
    };
    return pade_terms.at(first) * identity_like(a) + three(first + 2) +
           matrix_product(a6, three(first + 8));
  };
  const Array even = every_other_term(0);
  const Array odd = matrix_product(a * scale, every_other_term(1));
  return solve(even - odd, even + odd).x;
}

int halvings_to(double most, double size) {
  return size > most ? static_cast<int>(std::ceil(std::log2(size / most))) : 0;
}

// Each squaring costs accuracy, and the powers of a badly scaled matrix are far smaller than its
// norm suggests. But if they are small only by cancellation, their rounding errors are not.
int squarings_for(const Array& a, const EvenPowers& powers, double norm) {
  if (norm <= pade_reach) return 0;
  const double size = std::max(std::pow(number_of(one_norm(powers.fourth)), 1.0 / 4),
                               std::pow(number_of(one_norm(powers.sixth)), 1.0 / 6));
  constexpr double degree = 2 * pade_degree;
  const Array magnitudes = cast(abs(a), ElementType::f64) / norm;
  Array sums = ones(a.runtime(), ElementType::f64, {1, a.extent(0)});
  for (int k = 0; k <= degree; ++k) sums = matrix_product(sums, magnitudes);
  const double error = pade_error_term * number_of(one_norm(sums)) / epsilon_of(type_of(a));
  return std::max(halvings_to(pade_reach, size),
                  halvings_to(1, norm * std::pow(error, 1 / degree)));
}

}  // namespace

Array matrix_exponential(const Array& given) {
  require_square("expm", given);
  if (!is_floating(given.part_type())) {
    throw Error(ErrorCode::wrong_type, "expm: not defined for ", given.part_type(), " values");
  }
  const CheckedScope scope(given);
  if (given.count() <= 1) return exp(given);
  if (!holds_somewhere((given != 0) & !on_diagonal(given))) return diag(exp(diag(given)));
  const double norm = number_of(one_norm(given));
  if (!std::isfinite(norm)) throw Error(ErrorCode::unsupported, "expm: the matrix is not finite");

  // So that the sixth power cannot overflow.
  const int first = halvings_to(given.part_type() == ElementType::f32 ? 1e6 : 1e50, norm);
  const Array a = given * std::ldexp(1.0, -first);
  const EvenPowers powers(a);
  const int more = squarings_for(a, powers, std::ldexp(norm, -first));
  Array result = pade_exponential(a, powers, std::ldexp(1.0, -more));
  for (int k = 0; k < first + more; ++k) result = matrix_product(result, result);
  return result;
}

}  // namespace arrayport
