#include "plan/simplify.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace arrayport::plan {
namespace {

// Adds the values that help to compute `whole`.
class Helpers {
 public:
  Helpers(Tape& tape, const Value& whole) : tape_(tape), whole_(whole) {}

  ValueId view(ValueId source, Strided map) {
    Value value = start(Kind::view, tape_[source].type, map.count(), {source});
    return tape_.add(value, std::move(map));
  }

  ValueId apply(sdk::Elementwise operation, ValueId a, ValueId b) {
    Value value = start(Kind::apply, whole_.type, whole_.count, {a, b});
    value.opcode = static_cast<std::uint16_t>(operation);
    return tape_.add(value);
  }

  ValueId zero() {
    tape_.literals.push_back({});
    const auto literal = static_cast<std::uint32_t>(tape_.literals.size() - 1);
    return tape_.add({.kind = Kind::constant,
                      .type = whole_.type,
                      .count = 1,
                      .detail = literal,
                      .origin = whole_.origin});
  }

 private:
  Value start(Kind kind, ElementType type, Extent count, std::initializer_list<ValueId> inputs) {
    Value value{.kind = kind, .type = type, .count = count};
    value.slot = tape_.slot_count++;
    value.origin = whole_.origin;
    for (const ValueId input : inputs) {
      value.input.at(value.input_count++) = input;
      value.is_speculative |= tape_[input].is_speculative;
    }
    return value;
  }

  Tape& tape_;
  const Value& whole_;
};

// A rewrite is given a value whose inputs are already on the new tape. If it applies, it adds what
// replaces the value, and returns the last of that.
using Rewrite = std::optional<ValueId> (*)(Tape&, const Value&);

// sum(x, 2) of three columns becomes 0 + x(:, 1) + x(:, 2) + x(:, 3), which fuses like any map.
std::optional<ValueId> unroll_short_reduction(Tape& tape, const Value& value) {
  if (value.kind != Kind::reduce || sdk::folds_pairs(value.opcode) ||
      sdk::folds_into_bins(value.opcode))
    return std::nullopt;
  Strided slice = tape.map_of(value);
  const Extent length = slice.extents.front();
  const std::int64_t stride = slice.access.strides.front();
  if (!is_short_reduction(length, value.count)) return std::nullopt;
  slice.extents.erase(slice.extents.begin());
  slice.access.strides.erase(slice.access.strides.begin());

  Helpers helpers(tape, value);
  const sdk::Elementwise combine = sdk::combiner_of(value.opcode);
  ValueId total = helpers.view(value.input[0], slice);
  // A sum of negative zeros is positive.
  if (combine == sdk::Elementwise::add && is_floating(value.type)) {
    total = helpers.apply(combine, total, helpers.zero());
  }
  for (Extent term = 1; term < length; ++term) {
    slice.access.offset += stride;
    total = helpers.apply(combine, total, helpers.view(value.input[0], slice));
  }
  Value& last = tape.values[total];
  last.slot = value.slot;
  last.demand = value.demand;
  last.is_unrolled = true;
  return total;
}

// The copy is an identity view, so the kernel that writes it also computes a pending input.
std::optional<ValueId> copy_overwritten_input(Tape& tape, const Value& value) {
  if (value.kind != Kind::call || !tape.call_of(value).overwritten) return std::nullopt;
  const Call& call = tape.call_of(value);
  Value changed = value;
  ValueId& input = changed.input.at(*call.overwritten);
  input = Helpers(tape, value).view(input, Strided::contiguous(tape[input].count));
  const auto is_that_input = [&](const Call::Operand& operand) {
    return operand.input == call.overwritten;
  };
  if (std::ranges::none_of(call.operands, is_that_input)) tape.values[input].slot = value.slot;
  return tape.add(changed);
}

constexpr std::array<Rewrite, 2> rewrites{unroll_short_reduction, copy_overwritten_input};

}  // namespace

Tape simplify(const Tape& tape) {
  Tape result = tape;
  result.values.clear();
  std::vector<ValueId> new_ids;
  new_ids.reserve(tape.values.size());
  for (Value value : tape.values) {
    for (ValueId& input : std::span(value.input).first(value.input_count)) input = new_ids[input];
    std::optional<ValueId> id;
    for (const Rewrite rewrite : rewrites) {
      if (!id) id = rewrite(result, value);
    }
    new_ids.push_back(id ? *id : result.add(value));
  }
  if (result.body && !new_ids.empty()) {
    for (Body::Statement& statement : result.body->statements) {
      statement.value = new_ids[statement.value];
    }
  }
  return result;
}

}  // namespace arrayport::plan
