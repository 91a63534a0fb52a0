#include "compiler/mixed.hpp"

#include <algorithm>
#include <utility>

#include "arrayport/elementwise.hpp"
#include "compiler/variables.hpp"
#include "fallback.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

// Only the compiler ever holds one, so Octave need not know the type.
struct MixedNumber final : octave_base_value {
  explicit MixedNumber(std::vector<Alternative> given) : alternatives(std::move(given)) {}

  bool is_defined() const override { return true; }
  dim_vector dims() const override { return {1, 1}; }
  std::string class_name() const override { return "number whose class differs by element"; }

  std::vector<Alternative> alternatives;
};

const MixedNumber* as_mixed(const octave_value& value) {
  return dynamic_cast<const MixedNumber*>(&value.get_rep());
}

// `select` narrows, so an element gives up where it would make a real of `complex(1, 0)`.
Array either(const Array& condition, const Array& a, const Array& b) {
  Array chosen = select(condition, a, b);
  if (!is_complex(Trace::type_of(chosen))) return chosen;
  const Array was_real = select(condition, Trace::is_real(a), Trace::is_real(b));
  return Trace::unless(Trace::is_real(chosen) != was_real, chosen);
}

}  // namespace

octave_value merged(const std::vector<Alternative>& alternatives) {
  std::vector<Alternative> by_class;
  for (const auto& [applies, value] : alternatives) {
    const ElementType part = value.part_type();
    const auto same =
        std::find_if(by_class.begin(), by_class.end(),
                     [part](const Alternative& known) { return known.value.part_type() == part; });
    if (same == by_class.end()) {
      by_class.push_back({applies, value});
    } else {
      *same = {same->applies | applies, either(applies, value, same->value)};
    }
  }
  if (by_class.size() == 1) return wrap(by_class.front().value);
  return {new MixedNumber(std::move(by_class))};
}

std::vector<Alternative> alternatives_of(const octave_value& number) {
  if (const MixedNumber* mixed = as_mixed(number)) return mixed->alternatives;
  return {{constant(runtime(), true), to_number(number)}};
}

bool is_mixed(const octave_value& value) { return as_mixed(value) != nullptr; }

bool varies(const octave_value& value) { return is_gpu(value) || is_mixed(value); }

bool any_varies(const octave_value_list& values) {
  for (octave_idx_type k = 0; k < values.length(); ++k) {
    if (varies(values(k))) return true;
  }
  return false;
}

octave_value_list for_each_class(
    const octave_value_list& values,
    const std::function<octave_value_list(const octave_value_list&)>& operation) {
  octave_idx_type first = 0;
  while (first < values.length() && !is_mixed(values(first))) ++first;
  if (first == values.length()) return operation(values);

  std::vector<std::vector<Alternative>> outputs;
  for (const auto& [applies, value] : alternatives_of(values(first))) {
    octave_value_list narrowed = values;
    for (octave_idx_type k = first; k < values.length(); ++k) {
      if (values(k).is_copy_of(values(first))) narrowed(k) = wrap(value);
    }
    const octave_value_list results = for_each_class(narrowed, operation);
    outputs.resize(results.length());
    for (octave_idx_type k = 0; k < results.length(); ++k) {
      for (const Alternative& inner : alternatives_of(results(k))) {
        outputs[k].push_back({applies & inner.applies, inner.value});
      }
    }
  }
  octave_value_list results;
  for (const std::vector<Alternative>& output : outputs) results.append(merged(output));
  return results;
}

}  // namespace arrayport::binding
