// Named functions of two arguments.
#include "array/core/observe.hpp"
#include "array/core/promotion.hpp"
#include "array/elementwise/rules.hpp"

namespace arrayport::rules {
namespace {

using enum ElementType;

// These functions do not broadcast in Octave.
void check_same_shape(Op operation, const Array& a, const Array& b) {
  if (a.count() != 1 && b.count() != 1 && a.shape() != b.shape()) {
    throw Error(ErrorCode::invalid, name_in_errors(operation), ": dimension mismatch (", a.shape(),
                " vs ", b.shape(), ")");
  }
}

Array in_type(ElementType type, Op operation, const Array& a, const Array& b) {
  return apply(operation, convert(a, type), convert(b, type));
}

// By magnitude. Unlike the real form, it lets NaN through.
Array complex_extreme(Op operation, const Array& a, const Array& b) {
  const Array size_a = apply(Op::abs, a);
  const Array size_b = apply(Op::abs, b);
  const Array a_wins = operation == Op::minimum ? apply(Op::less_equal, size_a, size_b)
                                                : apply(Op::less_equal, size_b, size_a);
  return choose(apply(Op::bit_or, a_wins, apply(Op::isnan, a)), a, b);
}

}  // namespace

Array function(Op operation, const Array& a, const Array& b) {
  const sdk::ElementwiseInfo& row = info(operation);
  if (is_logical(a) || is_logical(b)) reject_types(row.name, type_of(a), type_of(b));
  if (operation == Op::hypot && (is_complex(a) || is_complex(b))) {
    return function(operation, apply(Op::abs, floating(a)), apply(Op::abs, floating(b)));
  }
  require_real(row.name, a);
  require_real(row.name, b);
  if (row.has_form('I')) require_one_integer_type(row.name, a, b);
  const ElementType type = row.has_form('I') ? common_type(row.name, type_of(a), type_of(b))
                                             : precision_of(type_of(a), type_of(b));
  if (!row.accepts(type)) reject_types(row.name, type_of(a), type_of(b));
  return in_type(type, operation, a, b);
}

Array extreme(Op operation, const Array& a, const Array& b) {
  narrow(a);
  narrow(b);
  ElementType type = common_type(name_in_errors(operation), type_of(a), type_of(b));
  if (is_integer(a) && is_integer(b)) {
    if (kind(type_of(a)) != kind(type_of(b))) {
      throw Error(ErrorCode::unsupported, name_in_errors(operation), ": ", type_of(a), " with ",
                  type_of(b));
    }
    if (size_of(type_of(b)) > size_of(type)) type = type_of(b);
  }
  if (is_complex(type)) return complex_extreme(operation, convert(a, type), convert(b, type));
  // Octave puts a lone number second, which decides between 0 and -0.
  const bool swaps = a.count() == 1;
  return in_type(type, operation, swaps ? b : a, swaps ? a : b);
}

Array complex(const Array& re, const Array& im) {
  check_same_shape(Op::complex, re, im);
  require_real("complex", re);
  require_real("complex", im);
  const ElementType part = precision_of(type_of(re), type_of(im));
  return kept_complex(in_type(part, Op::complex, re, im));
}

Array bitwise(Op operation, const Array& a, const Array& b) {
  const std::string_view name = name_in_errors(operation);
  check_same_shape(operation, a, b);
  require_real(name, a);
  require_real(name, b);
  require_one_integer_type(name, a, b);
  const ElementType type = common_type(name, type_of(a), type_of(b));
  return convert(in_type(is_floating(type) ? u64 : type, operation, a, b), type);
}

}  // namespace arrayport::rules
