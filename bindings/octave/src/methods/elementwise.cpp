// Mathematical functions, casts and bsxfun.
#include <algorithm>
#include <array>

#include "convert.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

Results make_complex(Call& call) {
  const Array x = call.array(0);
  if (call.has(1)) return complex(x, call.array(1));
  return cast(x, complex_type(x.part_type()));
}

// Octave does not broadcast these.
template <Array (*Operation)(const Array&, const Array&)>
Results bitwise(Call& call) {
  const Array a = call.array(0);
  const Array b = call.array(1);
  if (a.count() != 1 && b.count() != 1 && a.shape() != b.shape()) decline("the sizes differ");
  return Operation(a, b);
}

bool broadcasts_by_itself(std::string_view name) {
  constexpr std::array names{"plus", "minus", "times", "rdivide", "ldivide", "power", "max",
                             "min",  "mod",   "rem",   "atan2",   "hypot",   "eq",    "ne",
                             "lt",   "le",    "gt",    "ge",      "and",     "or",    "xor"};
  return std::find(names.begin(), names.end(), name) != names.end();
}

Results bsxfun(Call& call) {
  const std::string name = function_name(call.value(0));
  if (!broadcasts_by_itself(name)) decline("only built-in elementwise functions have a device form");
  return call_by_name(name, ovl(call.value(1), call.value(2)))(0);
}

Results hypot_of_all(Call& call) {
  Array result = hypot(call.array(0), call.array(1));
  for (int k = 2; call.has(k); ++k) result = hypot(result, call.array(k));
  return result;
}

// cast(x, class) and cast(x, 'like', prototype). The prototype decides where the result lives.
octave_value_list cast_value(const octave_value_list& arguments, int outputs) {
  const auto is_text = [&](const char* text) {
    return arguments(1).is_string() && arguments(1).string_value() == text;
  };
  if (arguments.length() == 2 && is_text(array_class)) return arguments(0);
  if (arguments.length() != 3 || !is_text("like")) {
    return call_function(find_plain_function("cast", arguments), arguments, outputs);
  }
  const GpuValue* prototype = as_gpu(arguments(2));
  if (prototype == nullptr) return call_by_name(arguments(2).class_name(), gather(arguments(0)));
  const octave_value& x = arguments(0);
  return call_by_name(class_of(prototype->array().part_type()),
                      construct(ovl(x.is_string() ? x.array_value(true) : x), 1));
}

void install_casts() {
  for (const ElementInfo& row : element_types) {
    if (is_complex(row.type)) continue;
    install_methods(
        {{class_of(row.type), [type = row.type](Call& call) { return cast(call.array(0), type); }}});
  }
  install_method("cast", cast_value);
}

// Each row of the elementwise table that has the name of one of Octave's built-ins is its method.
void install_table() {
#define AP_BODY_1 unary
#define AP_BODY_2 binary
#define AP_ELEMENTWISE(opcode, name, arity, forms, result, domain) \
  if (is_built_in(#name)) install_methods({{#name, AP_BODY_##arity<name>}});
#include "arrayport/elementwise.def"
#undef AP_BODY_1
#undef AP_BODY_2
}

}  // namespace

void install_elementwise() {
  install_methods({
      {"angle", unary<arg>},
      {"bitand", bitwise<bit_and>},
      {"bitor", bitwise<bit_or>},
      {"bitxor", bitwise<bit_xor>},
      {"bsxfun", bsxfun},
      {"complex", make_complex},
      {"full", [](Call& call) { return call.value(0); }},
      {"gammaln", unary<lgamma>},
      {"hypot", hypot_of_all},
      {"xor", binary<logical_xor>},
  });
  install_casts();
  install_table();
}

}  // namespace arrayport::binding
