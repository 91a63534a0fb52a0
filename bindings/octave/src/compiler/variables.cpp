#include "compiler/variables.hpp"

#include <algorithm>
#include <utility>

#include "arrayport/elementwise.hpp"
#include "compiler/mixed.hpp"
#include "fallback.hpp"
#include "value.hpp"

namespace arrayport::binding {

namespace {

Array numbered(std::size_t place) { return constant(runtime(), static_cast<std::int32_t>(place)); }

}  // namespace

octave_value Variables::get(const std::string& name) {
  if (const auto known = values_.find(name); known != values_.end()) return known->second;
  Trace& trace = compilation_.trace;
  const Carrier& carrier = carriers_.at(name);
  if (carrier.by_class.empty() || carrier.is_lost)
    decline("'", name, "' is not a number on every path to here");
  if (carrier.is_set) trace.give_up_if(!trace.read(*carrier.is_set));
  if (!carrier.choice) return values_[name] = wrap(trace.read(carrier.by_class.front()));
  const Array choice = trace.read(*carrier.choice);
  std::vector<Alternative> alternatives;
  for (const Trace::Variable& variable : carrier.by_class) {
    alternatives.push_back({choice == numbered(alternatives.size()), trace.read(variable)});
  }
  return values_[name] = merged(alternatives);
}

void Variables::set(const std::string& name, const octave_value& value) {
  changed_.insert(name);
  values_[name] = value;
  if (!is_mixed(value) && !(is_gpu(value) && Trace::is_symbol(to_array(value)))) return;
  Trace& trace = compilation_.trace;
  std::vector<Alternative> alternatives = alternatives_of(value);
  for (Alternative& each : alternatives)
    each = {trace.statement(each.applies), trace.statement(each.value)};
  values_[name] = merged(alternatives);
}

void Variables::carry(const Names& names, bool afresh) {
  for (const std::string& name : names) {
    const bool has_value = values_.contains(name);
    if (carriers_.contains(name) && !(afresh && has_value)) continue;
    Carrier& carrier = carriers_[name] = {compilation_.carried_variables++};
    if (has_value) {
      changed_.insert(name);
      continue;
    }
    carrier.is_set = compilation_.trace.variable(ElementType::logical);
    compilation_.trace.write(*carrier.is_set, constant(runtime(), false));
  }
  flush();
}

void Variables::flush() {
  for (const std::string& name : std::exchange(changed_, {})) {
    const auto carrier = carriers_.find(name);
    if (carrier == carriers_.end()) continue;
    if (const octave_value& value = values_.at(name); is_number(value) || is_mixed(value)) {
      write(carrier->second, value);
    } else {
      carrier->second.is_lost = true;
    }
  }
}

std::size_t Variables::place_for(Carrier& carrier, ElementType type) {
  std::vector<ElementType>& types =
      compilation_.types.try_emplace(carrier.number, std::vector{type}).first->second;
  const auto same_class = std::find_if(types.begin(), types.end(), [type](ElementType known) {
    return part_type(known) == part_type(type);
  });
  if (same_class == types.end()) {
    types.push_back(type);
    throw VariableWidened{};
  }
  if (is_complex(type) && std::exchange(*same_class, type) != type) throw VariableWidened{};

  Trace& trace = compilation_.trace;
  if (carrier.by_class.empty()) {
    for (const ElementType known : types) carrier.by_class.push_back(trace.variable(known));
    if (types.size() > 1) carrier.choice = trace.variable(ElementType::i32);
  }
  return same_class - types.begin();
}

void Variables::write(Carrier& carrier, const octave_value& number) {
  Trace& trace = compilation_.trace;
  std::optional<Array> choice;
  for (const auto& [applies, value] : alternatives_of(number)) {
    const std::size_t place = place_for(carrier, Trace::type_of(value));
    trace.write(carrier.by_class[place], value);
    choice = choice ? select(applies, numbered(place), *choice) : numbered(place);
  }
  if (carrier.choice) trace.write(*carrier.choice, choice.value());
  if (carrier.is_set) trace.write(*carrier.is_set, constant(runtime(), true));
}

void Variables::restore(Values values, const Names& assigned) {
  values_ = std::move(values);
  for (const std::string& name : assigned) values_.erase(name);
  changed_.clear();
}

}  // namespace arrayport::binding
