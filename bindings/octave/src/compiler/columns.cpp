#include "compiler/columns.hpp"

#include <algorithm>

#include "catalogue.hpp"
#include "compiler/mixed.hpp"
#include "fallback.hpp"
#include "interpreter.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

bool is_listed(const std::string& name, const char* names) {
  const std::vector<std::string> listed = words(names);
  return std::find(listed.begin(), listed.end(), name) != listed.end();
}

bool is_elementwise(const std::string& name, const octave_value_list& arguments) {
  if (name == "mtimes") return !varies(arguments(0)) || !varies(arguments(1));
  if (name == "mrdivide") return !varies(arguments(1));
  if (name == "mldivide") return !varies(arguments(0));
  if (name == "max" || name == "min") return arguments.length() == 2;
  if (is_listed(name, "mpower transpose ctranspose")) return false;
  const auto listed = catalogue().find(name);
  return is_listed(name, "class isa isfloat isinteger islogical isnumeric") ||
         (listed != catalogue().end() &&
          (listed->second == group::elementwise || listed->second == group::operators));
}

// Octave narrows a column as a whole, and a kernel each element.
bool ignores_narrowing(const std::string& name, const octave_value_list& arguments) {
  if (name == "power") return !varies(arguments(1)) && arguments(1).is_equal(2.0);
  if (is_listed(name, "plus minus uminus uplus times mtimes eq ne abs conj exp imag real"))
    return true;
  for (octave_idx_type k = 0; k < arguments.length(); ++k) {
    if (is_gpu(arguments(k)) && is_complex(Trace::type_of(to_array(arguments(k))))) return false;
  }
  return true;
}

}  // namespace

void check_elementwise(const Compilation& compilation, const std::string& name,
                       const octave_value_list& arguments) {
  if (compilation.argument == Argument::element || !any_varies(arguments)) return;
  if (!is_elementwise(name, arguments) || !ignores_narrowing(name, arguments)) {
    decline(name, " takes a column as a whole");
  }
}

void check_not_column(const Compilation& compilation, const octave_value& value) {
  if (compilation.argument == Argument::column && varies(value))
    decline("it takes a column as a whole");
}

}  // namespace arrayport::binding
