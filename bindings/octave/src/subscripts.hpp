// Octave's subscripts, as the host's.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include <vector>

#include "arrayport/index.hpp"

namespace arrayport::binding {

std::vector<Subscript> to_subscripts(const octave_value_list& values);

// x(values{:})
Array elements_at(const Array& x, const octave_value_list& values);

}  // namespace arrayport::binding
