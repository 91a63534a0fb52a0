#include "plan/estimate.hpp"

#include <algorithm>

#include "plan/simplify.hpp"

namespace arrayport::plan {
namespace {

constexpr double draw_operations = 12;
// Shared inputs are counted once for each way down to them, which could grow without bound.
constexpr double ceiling = 1000;

// The axis along which `map` repeats each element a few times, if it does nothing else.
std::optional<Lines> short_broadcast_axis(const Strided& map) {
  const Strides& strides = map.access.strides;
  if (std::ranges::count(strides, 0) != 1) return std::nullopt;
  const auto axis = static_cast<std::size_t>(std::ranges::find(strides, 0) - strides.begin());
  const Extent length = map.extents[axis];
  const Extent inner = sdk::element_count(span_of(map.extents).first(axis));
  if (!is_short_reduction(length, map.count() / length)) return std::nullopt;
  return Lines{inner, length, map.count() / length / inner};
}

// The axis of a concatenation that interleaves its inputs, as [x; y; z] does. A launch for each
// input would write a part of every cache line.
std::optional<Lines> short_leading_axis(const Strided& map) {
  const Lines lines{map.extents[0], map.extents[1], map.extents[2]};
  constexpr Extent doubles_in_a_cache_line = 8;
  const bool interleaves = lines.inner == 1 && lines.length <= doubles_in_a_cache_line &&
                           is_short_reduction(lines.length, lines.outer);
  return interleaves ? std::optional(lines) : std::nullopt;
}

// For each value, how many of its elements all its views show, with each counted as often as it is
// shown. A broadcast counts once, and the slices of an unrolled reduction do not count.
std::vector<Extent> elements_viewed(const Tape& tape) {
  std::vector<Extent> viewed(tape.values.size());
  for (const Value& view : tape.values) {
    if (view.kind != Kind::view || view.slot != view.origin) continue;
    viewed[view.input[0]] += std::min(view.count, tape[view.input[0]].count);
  }
  return viewed;
}

void add_input(Estimate& total, const Value& value, const Value& input, const Estimate& part) {
  // An input that is broadcast is computed once for each element of its own.
  const double share =
      std::min(1.0, static_cast<double>(input.count) / static_cast<double>(value.count));
  total.operations = std::min(total.operations + share * part.operations, ceiling);
  total.loads = std::min(total.loads + share * part.loads, ceiling);
  total.bytes = std::min(total.bytes + share * part.bytes, ceiling);
  total.seams = std::min(total.seams + part.seams, ceiling);
  total.has_unrolled_input |= part.has_unrolled_input;
  const bool keeps_places = value.kind == Kind::apply || value.kind == Kind::guard;
  if (keeps_places && input.count == value.count && !total.short_axis) {
    total.short_axis = part.short_axis;
  }
}

}  // namespace

double operations_of(const Tape& tape, const Value& value) {
  switch (value.kind) {
    case Kind::position:
    case Kind::reduce:
    case Kind::call: return 1;
    case Kind::gather: return gather_operations;
    case Kind::draw: return draw_operations;
    case Kind::apply: break;
    default: return 0;
  }
  const sdk::ElementwiseInfo* row = sdk::find_elementwise(value.opcode);
  const double parts = is_complex(tape[value.inputs().back()].type) ? 2 : 1;
  return parts * (row != nullptr ? row->cost : 1);
}

std::vector<Estimate> estimate(const Tape& tape) {
  std::vector<Estimate> estimates;
  estimates.reserve(tape.values.size());
  const std::vector<Extent> viewed = elements_viewed(tape);
  for (const Value& value : tape.values) {
    const auto size = static_cast<double>(size_of(value.type));
    if (is_always_in_memory(value)) {
      estimates.push_back({.loads = 1, .bytes = size});
      continue;
    }
    Estimate total{operations_of(tape, value)};
    total.has_unrolled_input = value.is_unrolled;
    total.seams = value.kind == Kind::concatenate ? 1 : 0;
    const auto inputs = value.inputs();
    for (auto input = inputs.begin(); input != inputs.end(); ++input) {
      if (value.kind == Kind::gather && input == inputs.begin()) {
        total.bytes = size;
      } else if (viewed[*input] > tape[*input].count * 3 / 2 && estimates[*input].operations > 0) {
        // One operation, so that it is still known to be pending work.
        add_input(total, value, tape[*input],
                  {1, 1, static_cast<double>(size_of(tape[*input].type)), 0,
                   estimates[*input].has_unrolled_input});
      } else if (value.kind == Kind::concatenate ||
                 std::find(inputs.begin(), input, *input) == input) {
        add_input(total, value, tape[*input], estimates[*input]);
      }
    }
    if (value.kind == Kind::view && total.has_unrolled_input) {
      total.short_axis = short_broadcast_axis(tape.map_of(value));
    }
    if (value.kind == Kind::concatenate) total.short_axis = short_leading_axis(tape.map_of(value));
    estimates.push_back(total);
  }
  return estimates;
}

}  // namespace arrayport::plan
