// The calling conventions of MATLAB's spmd functions.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

namespace arrayport::binding {

// The first argument names the function, and the rest are its own.
octave_value_list call_spmd(const octave_value_list& arguments);

}  // namespace arrayport::binding
