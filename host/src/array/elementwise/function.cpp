// Functions of one argument, and where they leave the reals.
#include <numbers>

#include "array/core/observe.hpp"
#include "array/core/promotion.hpp"
#include "array/elementwise/each_element.hpp"
#include "array/elementwise/rules.hpp"
#include "arrayport/elementwise.hpp"

namespace arrayport::rules {
namespace {

using sdk::Domain;

Array is_gamma_negative(const Array& x) {
  const Array below = apply(Op::floor, x);
  const Array in_a_trough =
      apply(Op::bit_and, apply(Op::less, below, x), apply(Op::equal, apply(Op::mod, below, 2), 1));
  // gamma(-0) is -Inf.
  return apply(Op::bit_and, apply(Op::signbit, x),
               apply(Op::bit_or, in_a_trough, apply(Op::equal, x, 0)));
}

Array is_outside(Domain domain, const Array& x) {
  switch (domain) {
    case Domain::from_minus_one: return apply(Op::less, x, -1);
    case Domain::from_one: return apply(Op::less, x, 1);
    case Domain::within_one: return apply(Op::less, filled(x, type_of(x), 1), apply(Op::abs, x));
    case Domain::positive_gamma: return is_gamma_negative(x);
    default: return apply(Op::less, x, 0);
  }
}

bool stays_real(Domain domain, const Array& x) {
  const bool covers_all_from_zero = domain != Domain::from_one && domain != Domain::within_one;
  return domain == Domain::all || (covers_all_from_zero && node_of(x).facts.never_negative);
}

Array of_real(Op operation, const Array& x) {
  // While `x` is speculative, even these need a node, to be recorded again if `x` turns out
  // complex.
  if (!node_of(x).speculative && (operation == Op::real || operation == Op::conj)) return x;
  Array inside = apply(operation, x);
  const Domain domain = info(operation).domain;
  if (stays_real(domain, x)) return inside;

  const Array outside = is_outside(domain, x);
  return unless(outside, inside, [&] {
    const ElementType type = complex_type(type_of(x));
    const Array beyond = domain == Domain::positive_gamma
                             ? apply(Op::complex, inside, std::numbers::pi)
                             : apply(operation, convert(x, type));
    return choose(outside, beyond, convert(inside, type));
  });
}

// Of a complex symbol, which is real where its imaginary part is zero.
Array of_each_element(Op operation, const Array& z) {
  const Domain domain = info(operation).domain;
  const Array x = apply(Op::real, z);
  const Array in_complex = apply(operation, without_negative_zero(z));
  const Array is_real = is_real_element(z);
  return choose(domain == Domain::all ? is_real : is_real & !is_outside(domain, x),
                convert(apply(operation, x), type_of(in_complex)), in_complex);
}

Array of_integer(Op operation, const Array& x) {
  switch (operation) {
    case Op::real:
    case Op::conj:
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::fix: return x;
    case Op::imag: return apply(Op::subtract, x, x);
    default: break;
  }
  const bool has_integer_form = info(operation).accepts(type_of(x));
  return has_integer_form ? apply(operation, x) : of_real(operation, floating(x));
}

}  // namespace

Array function(Op operation, const Array& x) {
  const sdk::ElementwiseInfo& row = info(operation);
  const bool is_error_function =
      operation == Op::erf || operation == Op::erfc || operation == Op::erfcx;
  if (!row.has_form('C') && !is_error_function) require_real(row.name, x);
  // On a branch cut, the sign of a zero imaginary part picks the side.
  if (row.domain != Domain::all || operation == Op::arg) narrow(x);
  if (is_complex(x)) {
    if (is_error_function) return complex_error_function(operation, x);
    const bool narrowing_shows =
        operation >= Op::sqrt || operation == Op::arg || operation == Op::sign;
    return narrows_by_element(x) && narrowing_shows ? of_each_element(operation, x)
                                                    : apply(operation, x);
  }
  if (is_integer(x)) return of_integer(operation, x);
  return is_logical(x) ? of_real(operation, floating(x)) : of_real(operation, x);
}

}  // namespace arrayport::rules
