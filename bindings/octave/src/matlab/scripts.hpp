// In MATLAB, a script may call the functions at its end. Octave defines a script's function only
// when it reaches the definition.
#pragma once

namespace arrayport::binding {

// From now on, each script can call its functions from its first line, and after `clear all`. That
// includes the scripts that are running.
void declare_functions_of_scripts();

}  // namespace arrayport::binding
