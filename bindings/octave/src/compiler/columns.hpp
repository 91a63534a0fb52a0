// Octave's `bsxfun` hands its function whole columns, where a kernel has one element of each. The
// two agree only while each step is elementwise, which these check. Each declines any other step.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include <string>

#include "compiler/variables.hpp"

namespace arrayport::binding {

// `name` is that of a function, or of an operator's function.
void check_elementwise(const Compilation& compilation, const std::string& name,
                       const octave_value_list& arguments);
// For a condition, a subscript or anything else that takes a column as a whole.
void check_not_column(const Compilation& compilation, const octave_value& value);

}  // namespace arrayport::binding
