#include "array/core/promotion.hpp"

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"

namespace arrayport {

using enum ElementType;

ElementType precision_of(ElementType a, ElementType b) {
  return part_type(a) == f32 || part_type(b) == f32 ? f32 : f64;
}

Array with_precision(const Array& x, ElementType part) {
  return convert(x, is_complex(x) ? complex_type(part) : part);
}

Array floating(const Array& x) { return with_precision(x, precision_of(type_of(x))); }

ElementType common_type(std::string_view operation, ElementType a, ElementType b) {
  const bool has_complex = is_complex(a) || is_complex(b);
  if (is_integer(a) || is_integer(b)) {
    if (has_complex) reject_types(operation, a, b);
    return is_integer(a) ? a : b;
  }
  if (a == b) return a;
  return has_complex ? complex_type(precision_of(a, b)) : precision_of(a, b);
}

// A speculation that `x` is real is checked now, or the error would come on a later line.
void learn_whether_real(const Array& x) {
  if (!node_of(x).symbolic && is_floating(type_of(x))) confirm(x);
  narrow(x);
}

void require_real(std::string_view operation, const Array& x) {
  learn_whether_real(x);
  if (is_complex(x)) {
    throw Error(ErrorCode::wrong_type, operation, ": not defined for ", type_of(x), " values");
  }
}

void require_real_beside_integer(std::string_view operation, const Array& a, const Array& b) {
  if (!is_integer(a) && !is_integer(b)) return;
  learn_whether_real(a);
  learn_whether_real(b);
  if (is_complex(a) || is_complex(b)) reject_types(operation, type_of(a), type_of(b));
}

void require_one_integer_type(std::string_view operation, const Array& a, const Array& b) {
  if (is_integer(a) && is_integer(b) && type_of(a) != type_of(b)) {
    reject_types(operation, type_of(a), type_of(b));
  }
  require_real_beside_integer(operation, a, b);
}

void reject_types(std::string_view operation, ElementType a, ElementType b) {
  throw Error(ErrorCode::wrong_type, operation, ": not defined for ", a, " with ", b);
}

}  // namespace arrayport
