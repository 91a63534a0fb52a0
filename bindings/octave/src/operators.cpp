#include "operators.hpp"

#include <octave/octave-config.h>
#include <octave/ov-typeinfo.h>

#include <array>
#include <utility>

#include "arrayport/elementwise.hpp"
#include "arrayport/view.hpp"
#include "catalogue.hpp"
#include "convert.hpp"
#include "fallback.hpp"
#include "interpreter.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

void require_elementwise(bool has_scalar) {
  if (!has_scalar) decline("matrix algebra has no device form");
}

Array left_divide(const Array& a, const Array& b) { return divide(b, a); }

Array matrix_multiply(const Array& a, const Array& b) {
  require_elementwise(a.count() == 1 || b.count() == 1);
  return multiply(a, b);
}

Array matrix_divide(const Array& a, const Array& b) {
  require_elementwise(b.count() == 1);
  return divide(a, b);
}

Array matrix_left_divide(const Array& a, const Array& b) { return matrix_divide(b, a); }

Array matrix_power(const Array& a, const Array& b) {
  require_elementwise(a.count() == 1 && b.count() == 1);
  return power(a, b);
}

Array unary_plus(const Array& x) {
  return x.part_type() == ElementType::logical ? cast(x, ElementType::f64) : x;
}

struct BinaryOperator {
  octave_value::binary_op code;
  const char* name;
  Array (*apply)(const Array&, const Array&);
};

constexpr std::array binary_operators{
    BinaryOperator{octave_value::op_add, "plus", add},
    BinaryOperator{octave_value::op_sub, "minus", subtract},
    BinaryOperator{octave_value::op_el_mul, "times", multiply},
    BinaryOperator{octave_value::op_el_div, "rdivide", divide},
    BinaryOperator{octave_value::op_el_ldiv, "ldivide", left_divide},
    BinaryOperator{octave_value::op_el_pow, "power", power},
    BinaryOperator{octave_value::op_mul, "mtimes", matrix_multiply},
    BinaryOperator{octave_value::op_div, "mrdivide", matrix_divide},
    BinaryOperator{octave_value::op_ldiv, "mldivide", matrix_left_divide},
    BinaryOperator{octave_value::op_pow, "mpower", matrix_power},
    BinaryOperator{octave_value::op_lt, "lt", less},
    BinaryOperator{octave_value::op_le, "le", less_equal},
    BinaryOperator{octave_value::op_eq, "eq", equal},
    BinaryOperator{octave_value::op_ge, "ge", greater_equal},
    BinaryOperator{octave_value::op_gt, "gt", greater},
    BinaryOperator{octave_value::op_ne, "ne", not_equal},
    BinaryOperator{octave_value::op_el_and, "and", logical_and},
    BinaryOperator{octave_value::op_el_or, "or", logical_or},
};

struct UnaryOperator {
  octave_value::unary_op code;
  const char* name;
  Array (*apply)(const Array&);
};

constexpr std::array unary_operators{
    UnaryOperator{octave_value::op_not, "not", logical_not},
    UnaryOperator{octave_value::op_uplus, "uplus", unary_plus},
    UnaryOperator{octave_value::op_uminus, "uminus", negate},
    UnaryOperator{octave_value::op_transpose, "transpose", transpose},
    UnaryOperator{octave_value::op_hermitian, "ctranspose", ctranspose},
};

// Operators see text as its character codes.
Array plain_operand(const octave_base_value& value) {
  return from_plain(value.is_string() ? octave_value(value.array_value(true)) : handle_of(value));
}

octave_value apply(const BinaryOperator& op, const octave_base_value& a,
                   const octave_base_value& b) {
  return attempt(
      [&] {
        const GpuValue* left = as_gpu(a);
        const GpuValue* right = as_gpu(b);
        if (left == nullptr) return wrap(op.apply(plain_operand(a), right->array()));
        if (right == nullptr) return wrap(op.apply(left->array(), plain_operand(b)));
        return wrap(op.apply(left->array(), right->array()));
      },
      [&](const char* reason) {
        return fall_back({op.name, reason}, ovl(handle_of(a), handle_of(b)),
                         [&](const octave_value_list& plain) {
                           return octave::binary_op(op.code, plain(0), plain(1));
                         })(0);
      });
}

octave_value apply(const UnaryOperator& op, const octave_base_value& x) {
  return attempt([&] { return wrap(op.apply(as_gpu(x)->array())); },
                 [&](const char* reason) {
                   return fall_back({op.name, reason}, ovl(handle_of(x)),
                                    [&](const octave_value_list& plain) {
                                      return octave::unary_op(op.code, plain(0));
                                    })(0);
                 });
}

template <int Step>
void increment(octave_base_value& x) {
  auto& target = static_cast<GpuValue&>(x);
  target.replace(guarded([&] { return target.array() + Step; }));
}

// Octave's `plus` applies the operator, so it only has to be found. An object on the right of a
// gpuArray is what needs this: Octave then looks for the method in our class alone.
void install_operator_function(const char* name) {
  catalogue().emplace(name, group::operators);
  install_method(name, [name](const octave_value_list& arguments, int outputs) {
    return call_function(find_plain_function(name, arguments), arguments, outputs);
  });
}

// Octave takes bare function pointers, so each row needs a function of its own.
template <std::size_t Row>
void install_binary(octave::type_info& types) {
  const octave::type_info::binary_op_fcn function = [](const auto& a, const auto& b) {
    return apply(binary_operators[Row], a, b);
  };
  const int gpu = GpuValue::static_type_id();
  types.register_binary_op(binary_operators[Row].code, gpu, gpu, function);
  for (int plain = 0; plain < gpu; ++plain) {
    types.register_binary_op(binary_operators[Row].code, gpu, plain, function);
    types.register_binary_op(binary_operators[Row].code, plain, gpu, function);
  }
  install_operator_function(binary_operators[Row].name);
}

template <std::size_t Row>
void install_unary(octave::type_info& types) {
  types.register_unary_op(
      unary_operators[Row].code, GpuValue::static_type_id(),
      [](const octave_base_value& x) { return apply(unary_operators[Row], x); });
  install_operator_function(unary_operators[Row].name);
}

}  // namespace

// Octave builds `x += y` and `a' * b` from these.
void install_operators(octave::type_info& types) {
  [&]<std::size_t... Rows>(std::index_sequence<Rows...>) { (install_binary<Rows>(types), ...); }
  (std::make_index_sequence<binary_operators.size()>());
  [&]<std::size_t... Rows>(std::index_sequence<Rows...>) { (install_unary<Rows>(types), ...); }
  (std::make_index_sequence<unary_operators.size()>());
  const int gpu = GpuValue::static_type_id();
  types.register_non_const_unary_op(octave_value::op_incr, gpu, increment<1>);
  types.register_non_const_unary_op(octave_value::op_decr, gpu, increment<-1>);
}

}  // namespace arrayport::binding
