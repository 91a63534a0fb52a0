// Operators on placed arrays, and on plain ones that should be placed.
#include <octave/interpreter.h>
#include <octave/ov-typeinfo.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "convert.hpp"
#include "interpreter.hpp"
#include "operators.hpp"
#include "placement/hooks.hpp"
#include "placement/placed_value.hpp"
#include "placement/policy.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

using Binary = octave_value::binary_op;
using Unary = octave_value::unary_op;
using Compound = octave_value::compound_binary_op;
using Value = const octave_base_value&;
using Types = octave::type_info;
using enum octave_value::binary_op;
using enum octave_value::unary_op;

// Octave's enumerations have these first.
constexpr std::size_t binary_count = op_el_or + 1;
constexpr std::size_t unary_count = op_hermitian + 1;

// The elements of the largest operand or of the result, and the kind of work.
std::pair<double, Work> size_up(Binary code, Value a, Value b) {
  const auto largest = static_cast<double>(std::max(a.numel(), b.numel()));
  const bool has_scalar = a.numel() == 1 || b.numel() == 1;
  const bool is_solve = (code == op_div && b.numel() != 1) || (code == op_ldiv && a.numel() != 1);
  if (is_solve || code == op_pow) return {largest, Work::factorization};
  if (has_scalar) return {largest, Work::pass};
  const dim_vector left = a.dims();
  const dim_vector right = b.dims();
  if (code == op_mul) {
    const double result = static_cast<double>(left(0)) * static_cast<double>(right(1));
    // Inner and outer products fuse with the work around them.
    const bool fuses = (left(1) == 1 || result == 1) && !a.issparse() && !b.issparse();
    return {std::max(largest, result), fuses ? Work::pass : Work::product};
  }
  double result = 1;
  for (int axis = 0; axis < std::max(left.ndims(), right.ndims()); ++axis) {
    result *= static_cast<double>(
        std::max(axis < left.ndims() ? left(axis) : 1, axis < right.ndims() ? right(axis) : 1));
  }
  return {result, Work::pass};
}

std::optional<octave_value> try_placed(Binary code, Value a, Value b) {
  const auto [elements, work] = size_up(code, a, b);
  if (elements < static_cast<double>(fewest_placed) || elements >= 0x1p62) return std::nullopt;
  const octave_value_list operands = ovl(handle_of(a), handle_of(b));
  const auto results = run_placed({octave_value::binary_op_fcn_name(code), operands,
                                   static_cast<octave_idx_type>(elements), work},
                                  [&] {
                                    return on_device(code, as_gpu_if_large(operands(0), 2),
                                                     as_gpu_if_large(operands(1), 2));
                                  });
  return results ? std::optional((*results)(0)) : std::nullopt;
}

std::optional<octave_value> try_placed(Unary code, Value x) {
  if (x.numel() < fewest_placed) return std::nullopt;
  const octave_value_list operands = ovl(handle_of(x));
  const auto results = run_placed({octave_value::unary_op_fcn_name(code), operands, x.numel()},
                                  [&] { return wrap(on_device(code, to_operand(operands(0)))); });
  return results ? std::optional((*results)(0)) : std::nullopt;
}

// With a placed operand.

template <Binary Code>
octave_value with_placed(Value a, Value b) {
  if (is_array(a) && is_array(b)) {
    if (std::optional<octave_value> result = try_placed(Code, a, b)) return std::move(*result);
  }
  const Pause pause;
  return octave::binary_op(Code, unplaced(handle_of(a)), unplaced(handle_of(b)));
}

template <Unary Code>
octave_value of_placed(Value x) {
  if (std::optional<octave_value> result = try_placed(Code, x)) return std::move(*result);
  const Pause pause;
  return octave::unary_op(Code, unplaced(handle_of(x)));
}

// A' * B and A * B', which Octave does with no transpose.
struct Turned {
  Compound code;
  Unary turn;
  bool turns_left;
};
constexpr std::array turned_operators{
    Turned{octave_value::op_trans_mul, op_transpose, true},
    Turned{octave_value::op_herm_mul, op_hermitian, true},
    Turned{octave_value::op_mul_trans, op_transpose, false},
    Turned{octave_value::op_mul_herm, op_hermitian, false},
};

std::optional<octave_value> try_placed(const Turned& op, Value a, Value b) {
  const octave_idx_type elements = std::max(a.numel(), b.numel());
  if (elements < fewest_placed || !is_array(a) || !is_array(b) || a.issparse() || b.issparse()) {
    return std::nullopt;
  }
  const octave_value_list operands = ovl(handle_of(a), handle_of(b));
  const auto results = run_placed({"mtimes", operands, elements, Work::product}, [&] {
    std::array arrays{to_operand(operands(0)), to_operand(operands(1))};
    Array& turned = arrays[op.turns_left ? 0 : 1];
    turned = on_device(op.turn, turned);
    return on_device(op_mul, wrap(arrays[0]), wrap(arrays[1]));
  });
  return results ? std::optional((*results)(0)) : std::nullopt;
}

template <std::size_t Row>
octave_value turned_with_placed(Value a, Value b) {
  constexpr Turned op = turned_operators[Row];
  if (std::optional<octave_value> result = try_placed(op, a, b)) return std::move(*result);
  const Pause pause;
  return octave::binary_op(op.code, unplaced(handle_of(a)), unplaced(handle_of(b)));
}

// With plain operands. These run in each loop over small arrays, so they must be quick.

// Octave's own function for each pair of types.
class Originals {
 public:
  Types::binary_op_fcn& operator()(int left, int right) {
    return functions_[left * most_types + right];
  }

  static constexpr int most_types = 64;

 private:
  std::array<Types::binary_op_fcn, std::size_t{most_types} * most_types> functions_{};
};

std::array<Originals, binary_count> binary_originals;
std::array<Originals, turned_operators.size()> turned_originals;
std::array<std::array<Types::unary_op_fcn, Originals::most_types>, unary_count> unary_originals;

template <Binary Code>
octave_value with_plain(Value a, Value b) {
  // No result has more elements than this.
  if (static_cast<double>(a.numel()) * static_cast<double>(b.numel()) >=
      static_cast<double>(fewest_placed)) {
    if (std::optional<octave_value> result = try_placed(Code, a, b)) return std::move(*result);
  }
  return binary_originals[Code](a.type_id(), b.type_id())(a, b);
}

template <std::size_t Row>
octave_value turned_with_plain(Value a, Value b) {
  if (auto result = try_placed(turned_operators[Row], a, b)) return std::move(*result);
  return turned_originals[Row](a.type_id(), b.type_id())(a, b);
}

template <Unary Code>
octave_value of_plain(Value x) {
  if (std::optional<octave_value> result = try_placed(Code, x)) return std::move(*result);
  return unary_originals[Code][x.type_id()](x);
}

std::vector<int> plain_type_ids(const Shape& shape) {
  std::vector<int> ids;
  for (const ElementInfo& row : element_types) {
    const auto zero = [](std::span<std::byte> bytes) { std::ranges::fill(bytes, std::byte{}); };
    const int id = make_plain(row.type, shape, zero).type_id();
    if (id < Originals::most_types) ids.push_back(id);
  }
  return ids;
}

// Calls `visit` with each of 0 to Count - 1 as a template argument, since Octave takes bare
// function pointers.
template <std::size_t Count, class Visit>
void for_each_index(const Visit& visit) {
  [&]<std::size_t... K>(std::index_sequence<K...>) { (visit.template operator()<K>(), ...); }
  (std::make_index_sequence<Count>());
}

// Octave warns of each operator that is replaced.
class Silence {
 public:
  Silence() { errors().set_warning_option("off", "all"); }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() {
    errors().set_warning_options(options_);
    errors().last_warning_message(message_);  // which Octave 10 sets even for a warning that is off
    errors().last_warning_id(identifier_);
  }

 private:
  static octave::error_system& errors() { return interpreter().get_error_system(); }

  octave_map options_ = errors().warning_options();
  std::string message_ = errors().last_warning_message();
  std::string identifier_ = errors().last_warning_id();
};

}  // namespace

void install_placed_operators(Types& types) {
  const int placed = PlacedValue::static_type_id();
  const auto with_any_type = [&](auto code, Types::binary_op_fcn function) {
    types.register_binary_op(code, placed, placed, function);
    for (int other = 0; other < placed; ++other) {
      types.register_binary_op(code, placed, other, function);
      types.register_binary_op(code, other, placed, function);
    }
  };
  for_each_index<binary_count>([&]<std::size_t K>() {
    with_any_type(static_cast<Binary>(K), with_placed<static_cast<Binary>(K)>);
  });
  for_each_index<turned_operators.size()>(
      [&]<std::size_t K>() { with_any_type(turned_operators[K].code, turned_with_placed<K>); });
  for_each_index<unary_count>([&]<std::size_t K>() {
    types.register_unary_op(static_cast<Unary>(K), placed, of_placed<static_cast<Unary>(K)>);
  });
  types.register_non_const_unary_op(
      op_incr, placed, [](octave_base_value& x) { static_cast<PlacedValue&>(x).step(op_incr); });
  types.register_non_const_unary_op(
      op_decr, placed, [](octave_base_value& x) { static_cast<PlacedValue&>(x).step(op_decr); });
}

// Where Octave has no operator for two types, it converts one and looks again.
void hook_plain_operators(Types& types, bool is_on) {
  const Silence silence;
  const std::vector<int> matrices = plain_type_ids({2, 2});
  const std::vector<int> scalars = plain_type_ids({1, 1});
  const auto swap = [&](auto code, Originals& originals, Types::binary_op_fcn hook) {
    const auto swap_pair = [&](int left, int right) {
      Types::binary_op_fcn& original = originals(left, right);
      if (is_on) original = types.lookup_binary_op(code, left, right);
      if (original != nullptr) types.register_binary_op(code, left, right, is_on ? hook : original);
    };
    for (const int matrix : matrices) {
      for (const int other : matrices) swap_pair(matrix, other);
      for (const int scalar : scalars) {
        swap_pair(matrix, scalar);
        swap_pair(scalar, matrix);
      }
    }
  };
  for_each_index<binary_count>([&]<std::size_t K>() {
    swap(static_cast<Binary>(K), binary_originals[K], with_plain<static_cast<Binary>(K)>);
  });
  for_each_index<turned_operators.size()>([&]<std::size_t K>() {
    swap(turned_operators[K].code, turned_originals[K], turned_with_plain<K>);
  });
  for_each_index<unary_count>([&]<std::size_t K>() {
    constexpr auto code = static_cast<Unary>(K);
    for (const int matrix : matrices) {
      Types::unary_op_fcn& original = unary_originals[K][matrix];
      if (is_on) original = types.lookup_unary_op(code, matrix);
      if (original != nullptr)
        types.register_unary_op(code, matrix, is_on ? of_plain<code> : original);
    }
  });
}

}  // namespace arrayport::binding
