#include "array/elementwise/each_element.hpp"

#include "array/core/observe.hpp"
#include "array/elementwise/rules.hpp"
#include "arrayport/elementwise.hpp"

namespace arrayport::rules {
namespace {

// A zero imaginary part shows in a product only by making NaN of an infinity. That is rare, and
// testing for it costs less than multiplying in every way.
Array unless_spoiled(const Array& a, const Array& b, const Array& product) {
  const auto may_be_real = [](const Array& x) {
    return narrows_by_element(x) ? imag(x) == 0 : filled(x, ElementType::logical, 0);
  };
  const bool is_square = &node_of(a) == &node_of(b) || !narrows_by_element(b);
  const Array has_real_factor = is_square ? may_be_real(a) : may_be_real(a) | may_be_real(b);
  return guarded_by(isnan(product) & has_real_factor, product);
}

Array quotient(const Array& a, const Array& b, const Array& in_complex) {
  const Array divisor = real(b);
  const Array imaginary =
      select(is_real_element(a), filled(a, ElementType::f64, 0), imag(a) / divisor);
  return select(is_real_element(b), rules::complex(real(a) / divisor, imaginary), in_complex);
}

Array raised(const Array& base, const Array& exponent) {
  const Array in_complex = rules::power(without_negative_zero(base), exponent);
  const ElementType part = in_complex.part_type();
  const Array x = convert(real(base), part);
  const Array y = convert(real(exponent), part);
  const Array stays_real =
      is_real_element(base) & is_real_element(exponent) & ((x >= 0) | (y == round(y)));
  return select(stays_real, apply(Op::power, x, y), in_complex);
}

}  // namespace

Array is_kept_complex(const Array& x) {
  const graph::Node& node = node_of(x);
  if (node.may_be_kept_complex()) return hold(x, node.input[0]);
  return filled(x, ElementType::logical, is_complex(x) && !node.facts.may_narrow ? 1 : 0);
}

Array is_real_element(const Array& x) {
  if (node_of(x).may_be_kept_complex()) return (imag(x) == 0) & !is_kept_complex(x);
  return narrows_by_element(x) ? imag(x) == 0
                               : filled(x, ElementType::logical, is_complex(x) ? 0 : 1);
}

Array without_negative_zero(const Array& x) {
  if (!narrows_by_element(x)) return x;
  const Array narrowed = apply(Op::complex, real(x), imag(x) + 0);
  return node_of(x).may_be_kept_complex() ? choose(is_kept_complex(x), x, narrowed) : narrowed;
}

Array with_real_elements(Op operation, const Array& a, const Array& b, const Array& result) {
  const auto where_both_are_real = [&](const Array& in_reals) {
    return select(is_real_element(a) & is_real_element(b), in_reals, result);
  };
  switch (operation) {
    case Op::multiply: return unless_spoiled(a, b, result);
    case Op::divide: return quotient(a, b, result);
    case Op::power: return known_value(b) == 2 ? unless_spoiled(a, b, result) : raised(a, b);
    case Op::less:
    case Op::less_equal: return where_both_are_real(comparison(operation, real(a), real(b)));
    case Op::minimum:
    case Op::maximum: return where_both_are_real(extreme(operation, real(a), real(b)));
    default: return result;
  }
}

}  // namespace arrayport::rules
