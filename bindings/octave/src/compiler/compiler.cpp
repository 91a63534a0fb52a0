#include "compiler/compiler.hpp"

#include <octave/interpreter.h>

#include "compiler/frame.hpp"
#include "fallback.hpp"
#include "interpreter.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

std::vector<Array> follow(Compilation& compilation, const octave_value& function,
                          std::span<const Array> inputs, int outputs) {
  octave_value_list elements;
  for (const Array& input : inputs) elements.append(wrap(compilation.trace.element_of(input)));
  const octave_value handle =
      function.is_string() ? call_by_name("str2func", function)(0) : function;
  const octave_value_list values = call_handle(compilation, handle, elements, outputs);
  std::vector<Array> results;
  for (int k = 0; k < outputs; ++k) {
    if (k >= values.length()) decline("it gives too few results");
    results.push_back(to_number(values(k)));
  }
  compilation.place.clear();
  return compilation.trace.run(results);
}

}  // namespace

Array to_number(const octave_value& value) {
  if (!is_number(value))
    decline("a ", value.dims().str(), ' ', value.class_name(), " stands for one number");
  return to_array(value);
}

bool is_number(const octave_value& value) {
  return value.is_defined() && (value.isnumeric() || value.islogical()) && value.numel() == 1 &&
         !value.issparse();
}

std::vector<Array> run_on_each_element(const octave_value& function, std::span<const Array> inputs,
                                       const Shape& shape, int outputs) {
  for (VariableTypes types;;) {
    Trace trace(runtime(), shape);
    Compilation compilation{trace, types, shape};
    try {
      return follow(compilation, function, inputs, outputs);
    } catch (const VariableWidened&) {
      continue;
    } catch (const Error& failure) {
      if (!is_declined(failure)) throw;
      decline(compilation.place, failure.what());
    } catch (const octave::execution_exception& failure) {
      interpreter().recover_from_exception();
      decline(compilation.place, failure.message());
    }
  }
}

}  // namespace arrayport::binding
