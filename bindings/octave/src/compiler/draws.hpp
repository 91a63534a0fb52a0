#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include <string>

#include "compiler/variables.hpp"

namespace arrayport::binding {

// One number from `rand`, `randn` or `randi`, by the device's stream. `samples` are the arguments,
// with a plain number of its class in the place of each symbol.
octave_value draw(Compilation& compilation, const std::string& name,
                  const octave_value_list& arguments, const octave_value_list& samples);

}  // namespace arrayport::binding
