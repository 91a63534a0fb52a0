// The public elementwise functions: each finds its rule and records it.
#include "array/core/promotion.hpp"
#include "array/core/provisional.hpp"
#include "array/core/scope.hpp"
#include "array/elementwise/each_element.hpp"
#include "array/elementwise/rules.hpp"
#include "array/layout/structure.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/matrix.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

Array by_rule(Op operation, const Array& x) {
  if (operation == Op::logical_not) return apply(operation, rules::truth(x));
  return rules::function(operation, x);
}

Array by_family(Op operation, const Array& a, const Array& b) {
  switch (operation) {
    case Op::complex: return rules::complex(a, b);
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return rules::bitwise(operation, a, b);
    default: check_conformant(rules::name_in_errors(operation), a, b);
  }
  switch (operation) {
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide: return rules::arithmetic(operation, a, b);
    case Op::power: return rules::power(a, b);
    case Op::minimum:
    case Op::maximum: return rules::extreme(operation, a, b);
    default: break;
  }
  const bool compares = info(operation).result == sdk::ResultRule::logical;
  return compares ? rules::comparison(operation, a, b) : rules::function(operation, a, b);
}

Array by_rule(Op operation, const Array& a, const Array& b) {
  Array result = by_family(operation, a, b);
  if (!rules::narrows_by_element(a) && !rules::narrows_by_element(b)) return result;
  return rules::with_real_elements(operation, a, b, result);
}

template <class... Arrays>
[[gnu::noinline]] Array record(Op operation, const Arrays&... arguments) {
  return replayable([operation](const Arrays&... x) { return by_rule(operation, x...); },
                    arguments...);
}

// Octave keeps a matrix diagonal under these.
Array record_row(Op operation, const Array& x) {
  const auto lock = graph_of(x).lock();
  if (std::optional<Array> part = provisional_part(operation, x)) return std::move(*part);
  constexpr std::array keep_diagonal{Op::negate, Op::abs, Op::real, Op::imag, Op::sqrt};
  const auto column =
      std::ranges::count(keep_diagonal, operation) > 0 ? as_diagonal(x) : std::nullopt;
  return column ? diag(record(operation, *column), 0) : record(operation, x);
}

Array record_row(Op operation, const Array& a, const Array& b) {
  const auto lock = graph_of(a).lock();
  if (std::optional<Array> result = provisional_arithmetic(operation, a, b, by_rule))
    return std::move(*result);
  if ((operation == Op::add || operation == Op::subtract) && a.count() == b.count()) {
    const auto left = as_diagonal(a);
    if (const auto right = left ? as_diagonal(b) : std::nullopt)
      return diag(record(operation, *left, *right), 0);
  }
  return record(operation, a, b);
}

Array connective(Op operation, std::string_view name, const Array& left, const Array& right) {
  return replayable(
      [operation, name](const Array& a, const Array& b) {
        check_conformant(name, a, b);
        if (operation != Op::bit_xor) require_one_integer_type(name, a, b);
        return apply(operation, rules::truth(a), rules::truth(b));
      },
      left, right);
}

}  // namespace

std::string_view rules::name_in_errors(Op operation) {
  switch (operation) {
    case Op::add: return "operator +";
    case Op::subtract: return "operator -";
    case Op::multiply: return "product";
    case Op::divide: return "quotient";
    case Op::power: return "operator .^";
    case Op::minimum: return "min";
    case Op::maximum: return "max";
    case Op::equal: return "mx_el_eq";
    case Op::not_equal: return "mx_el_ne";
    case Op::less: return "mx_el_lt";
    case Op::less_equal: return "mx_el_le";
    case Op::bit_and: return "bitand";
    case Op::bit_or: return "bitor";
    case Op::bit_xor: return "bitxor";
    default: return info(operation).name;
  }
}

#define AP_DEFINE_1(name) \
  Array name(const Array& x) { return record_row(Op::name, x); }
#define AP_DEFINE_2(name) \
  Array name(const Array& a, const Array& b) { return record_row(Op::name, a, b); }
#define AP_ELEMENTWISE(opcode, name, arity, forms, result, domain) AP_DEFINE_##arity(name)
#include "arrayport/elementwise.def"

Array greater(const Array& a, const Array& b) {
  check_conformant("mx_el_gt", a, b);
  return less(b, a);
}

Array greater_equal(const Array& a, const Array& b) {
  check_conformant("mx_el_ge", a, b);
  return less_equal(b, a);
}

Array logical_and(const Array& a, const Array& b) {
  return connective(Op::bit_and, "mx_el_and", a, b);
}
Array logical_or(const Array& a, const Array& b) {
  return connective(Op::bit_or, "mx_el_or", a, b);
}
Array logical_xor(const Array& a, const Array& b) { return connective(Op::bit_xor, "xor", a, b); }

Array cast(const Array& x, ElementType type) {
  return replayable(
      [type](const Array& from) {
        if (type == ElementType::logical) return rules::truth(from);
        if (is_complex(type)) {
          const Array fresh = view(from, from.shape(), Strided::contiguous(from.count()));
          return kept_complex(convert(fresh, type));
        }
        if (is_floating(type)) return unchanged(with_precision(from, type));
        require_real(name(type), from);
        return convert(from, type);
      },
      x);
}

Array select(const Array& condition, const Array& a, const Array& b) {
  return replayable(
      [](const Array& where, const Array& yes, const Array& no) {
        if (!is_logical(where)) {
          throw Error(ErrorCode::wrong_type, "select: the condition is ", type_of(where));
        }
        check_conformant("select", where, yes);
        check_conformant("select", where, no);
        check_conformant("select", yes, no);
        require_real_beside_integer("select", yes, no);
        const ElementType type = common_type("select", type_of(yes), type_of(no));
        return choose(where, convert(yes, type), convert(no, type));
      },
      condition, a, b);
}

}  // namespace arrayport
