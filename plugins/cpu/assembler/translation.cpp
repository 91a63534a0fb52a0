#include "assembler/translation.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace arrayport::cpu {
namespace {

using Code = VectorOp::Code;

constexpr double infinite = std::numeric_limits<double>::infinity();

// The size of the one real type that the form works in: 0 if it is all logical, and nothing if it
// has other types, or two.
std::optional<std::int64_t> real_bytes_of(const Form& form) {
  std::int64_t bytes = 0;
  for (const ElementType type : {form.result, form.a, form.b}) {
    if (type == ElementType::logical) continue;
    const auto size = static_cast<std::int64_t>(size_of(part_type(type)));
    if (!is_floating(type) || (bytes != 0 && bytes != size)) return std::nullopt;
    bytes = size;
  }
  return bytes;
}

}  // namespace

bool Translation::add(const Node& node) {
  const std::optional<std::int64_t> bytes = real_bytes_of(node.form);
  const bool computes = node.kind == Node::Kind::pure || node.kind == Node::Kind::effect;
  if (!computes || !bytes || (*bytes != 0 && lane_bytes_ != 0 && *bytes != lane_bytes_)) {
    return false;
  }
  Values in;
  for (const PlaneId plane : node.inputs()) in.push_back(read(plane));
  const Values out = translate(node.form, in);
  if (out.empty()) return false;
  lane_bytes_ = std::max(lane_bytes_, *bytes);
  for (std::size_t k = 0; k < out.size(); ++k) written_[node.step.out[k]] = out[k];
  return true;
}

Translation::Values Translation::translate(const Form& form, const Values& in) {
  if (form.opcode == AP_OP_multiply && form.pattern == Pattern::twice_the_same) {
    return complex_square(in[0], in[1]);
  }
  if (in.empty() || form.pattern != Pattern::none || is_complex(form.a)) return {};
  if (form.opcode == AP_OP_VARIABLE) return in;
  if (form.opcode == AP_OP_SELECT) return {select(in[0], in[1], in[2])};
  const std::optional<Value> result = form.a == ElementType::logical
                                          ? of_logicals(form, in.front(), in.back())
                                          : of_reals(form, in.front(), in.back());
  return result ? Values{*result} : Values{};
}

std::optional<Translation::Value> Translation::of_reals(const Form& form, Value a, Value b) {
  using enum VectorOp::Comparison;
  const auto unless_b_is_nan = [&](Value keeps_a) {
    return select(compare(unordered, b, b), a, select(keeps_a, a, b));
  };
  switch (form.opcode) {
    case AP_OP_add: return emit(Code::add, {a, b});
    case AP_OP_subtract: return emit(Code::subtract, {a, b});
    case AP_OP_multiply: return emit(Code::multiply, {a, b});
    case AP_OP_divide: return emit(Code::divide, {a, b});
    case AP_OP_sqrt: return emit(Code::sqrt, {a});
    case AP_OP_negate: return emit(Code::bit_xor, {a, constant(-0.0)});
    case AP_OP_abs: return magnitude(a);
    case AP_OP_floor: return emit(Code::round, {a}, VectorOp::down);
    case AP_OP_ceil: return emit(Code::round, {a}, VectorOp::up);
    case AP_OP_fix: return emit(Code::round, {a}, VectorOp::toward_zero);
    case AP_OP_minimum: return unless_b_is_nan(compare(less_equal, a, b));
    case AP_OP_maximum: return unless_b_is_nan(compare(less_equal, b, a));
    case AP_OP_equal: return compare(equal, a, b);
    case AP_OP_not_equal: return compare(not_equal, a, b);
    case AP_OP_less: return compare(less, a, b);
    case AP_OP_less_equal: return compare(less_equal, a, b);
    case AP_OP_isnan: return compare(unordered, a, a);
    case AP_OP_isinf: return compare(equal, magnitude(a), constant(infinite));
    case AP_OP_isfinite: return compare(less, magnitude(a), constant(infinite));
    case AP_OP_CAST: return compare(not_equal, a, constant(0));
    default: return std::nullopt;
  }
}

std::optional<Translation::Value> Translation::of_logicals(const Form& form, Value a, Value b) {
  switch (form.opcode) {
    case AP_OP_bit_and: return emit(Code::bit_and, {a, b});
    case AP_OP_bit_or: return emit(Code::bit_or, {a, b});
    case AP_OP_bit_xor: return emit(Code::bit_xor, {a, b});
    case AP_OP_less: return emit(Code::and_not, {a, b});
    case AP_OP_logical_not: return compare(VectorOp::equal, a, constant(0));  // ones are a NaN
    case AP_OP_CAST: return select(a, constant(1), constant(0));
    default: return std::nullopt;
  }
}

// As in kernels/simd/shortcuts.hpp.
Translation::Values Translation::complex_square(Value a, Value b) {
  using enum VectorOp::Comparison;
  const Value first = emit(Code::multiply, {a, a});
  const Value second = emit(Code::multiply, {b, b});
  const Value difference = emit(Code::subtract, {first, second});
  const Value beside_nan =
      select(compare(equal, first, constant(infinite)), first,
             select(compare(equal, second, constant(infinite)), constant(-infinite), difference));
  const Value product = emit(Code::multiply, {a, b});
  return {select(compare(unordered, a, b), beside_nan, difference),
          emit(Code::add, {product, product})};
}

Translation::Value Translation::read(PlaneId plane) {
  if (const auto known = written_.find(plane); known != written_.end()) return known->second;
  const PlaneInfo& info = (*planes_)[plane];
  if (info.lane_bytes == 1) return emit(Code::load_logical, {}, plane);
  return emit(info.is_uniform ? Code::load_uniform : Code::load, {}, plane);
}

// An operation that is already there is not repeated.
Translation::Value Translation::emit(Code code, std::initializer_list<Value> args,
                                     std::uint64_t detail) {
  VectorOp operation{code, static_cast<std::uint8_t>(args.size()), 0, {}, detail};
  std::copy(args.begin(), args.end(), operation.args.begin());
  const auto place = static_cast<Value>(
      std::find(operations_.begin(), operations_.end(), operation) - operations_.begin());
  if (place == operations_.size()) operations_.push_back(operation);
  return place;
}

Translation::Value Translation::constant(double value) {
  return emit(Code::constant, {}, std::bit_cast<std::uint64_t>(value));
}

Translation::Value Translation::compare(VectorOp::Comparison how, Value a, Value b) {
  return emit(Code::compare, {a, b}, how);
}

Translation::Value Translation::select(Value condition, Value a, Value b) {
  const VectorOp test = operations_[condition];
  if (test.code != Code::compare) return emit(Code::blend, {condition, a, b});
  return emit(Code::choose, {test.args[0], test.args[1], a, b}, test.detail);
}

Translation::Value Translation::magnitude(Value a) {
  return emit(Code::and_not, {constant(-0.0), a});
}

std::optional<VectorCode> Translation::finish(
    const std::function<bool(PlaneId)>& is_read_later) const {
  if (lane_bytes_ == 0) return std::nullopt;
  std::multimap<Value, PlaneId> results;
  std::vector<bool> used(operations_.size());
  for (const auto& [plane, value] : written_) {
    if (!(*planes_)[plane].changes && !is_read_later(plane)) continue;
    results.emplace(value, plane);
    used[value] = true;
  }
  for (std::size_t at = operations_.size(); at-- > 0;) {
    for (const Value value : operations_[at].arguments()) used[value] = used[value] || used[at];
  }

  VectorCode code{lane_bytes_, {}, {}, {}};
  std::vector<Value> moved(operations_.size());
  const auto store = [&](Value value, PlaneId plane) {
    const Code how = (*planes_)[plane].lane_bytes == 1 ? Code::store_logical : Code::store;
    code.operations.push_back({how, 1, 0, {moved[value]}, code.outputs.size()});
    code.outputs.push_back(plane);
  };
  for (Value at = 0; at < operations_.size(); ++at) {
    if (!used[at]) continue;
    moved[at] = static_cast<Value>(code.operations.size());
    VectorOp& operation = code.operations.emplace_back(operations_[at]);
    for (Value& value : operation.arguments()) value = moved[value];
    if (operation.arity == 0 && operation.code != Code::constant) {
      code.inputs.push_back(static_cast<PlaneId>(operation.detail));
      operation.detail = code.inputs.size() - 1;
    }
    for (auto [result, end] = results.equal_range(at); result != end; ++result) {
      if (!(*planes_)[result->second].changes) store(at, result->second);
    }
  }
  // A variable is written last, once its old value has been read.
  for (const auto& [value, plane] : results) {
    if ((*planes_)[plane].changes) store(value, plane);
  }
  return code;
}

}  // namespace arrayport::cpu
