#include "compiler/variables.hpp"

#include <utility>

#include "arrayport/elementwise.hpp"
#include "fallback.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

// The type of [a, b], which is what arithmetic on the two would lead to as well.
ElementType joined(const Array& a, const Array& b) {
  if (is_integer(a.part_type()) && is_integer(b.part_type()) && a.part_type() != b.part_type()) {
    decline("a variable is ", a.part_type(), " in one place and ", b.part_type(), " in another");
  }
  return Trace::type_of(select(constant(runtime(), true), a, b));
}

}  // namespace

octave_value Variables::get(const std::string& name) {
  if (const auto known = values_.find(name); known != values_.end()) return known->second;
  Trace& trace = compilation_.trace;
  const Carrier& carrier = carriers_.at(name);
  if (!carrier.value || carrier.is_lost)
    decline("'", name, "' is not a number on every path to here");
  if (carrier.is_set) trace.give_up_if(!trace.read(*carrier.is_set));
  return values_[name] = wrap(trace.read(*carrier.value));
}

void Variables::set(const std::string& name, const octave_value& value) {
  const bool varies = is_gpu(value) && Trace::is_symbol(to_array(value));
  values_[name] = varies ? wrap(compilation_.trace.statement(to_number(value))) : value;
  changed_.insert(name);
}

void Variables::carry(const Names& names, bool afresh) {
  for (const std::string& name : names) {
    const bool has_value = values_.contains(name);
    if (carriers_.contains(name) && !(afresh && has_value)) continue;
    Carrier& carrier = carriers_[name] = {compilation_.carried_variables++, {}, {}};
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
    if (is_number(values_.at(name))) {
      write(carrier->second, to_array(values_.at(name)));
    } else {
      carrier->second.is_lost = true;
    }
  }
}

void Variables::write(Carrier& carrier, const Array& value) {
  Trace& trace = compilation_.trace;
  ElementType& type =
      compilation_.types.try_emplace(carrier.number, Trace::type_of(value)).first->second;
  if (!carrier.value) carrier.value = trace.variable(type);
  if (const ElementType wider = joined(trace.read(*carrier.value), value); wider != type) {
    type = wider;
    throw VariableWidened{};
  }
  if (is_integer(type) && type != value.part_type()) trace.give_up_if(cast(value, type) != value);
  trace.write(*carrier.value, value);
  if (carrier.is_set) trace.write(*carrier.is_set, constant(runtime(), true));
}

void Variables::restore(Values values, const Names& assigned) {
  values_ = std::move(values);
  for (const std::string& name : assigned) values_.erase(name);
  changed_.clear();
}

}  // namespace arrayport::binding
