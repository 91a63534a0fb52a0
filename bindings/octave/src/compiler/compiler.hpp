// Turns a function of one element into one kernel, by following its parse tree.
//
// A value here is an ordinary Octave value. One that is the same for every element is plain, and
// Octave itself computes with it. Any other is a gpuArray that holds one of the host's symbols, so
// the binding's operators and methods, with all their type rules, serve here too. If even its
// class differs by element, it is a mixed number: see mixed.hpp.
#pragma once

#include <octave/octave-config.h>
#include <octave/ov.h>

#include <span>
#include <vector>

#include "arrayport/array.hpp"
#include "compiler/variables.hpp"

namespace arrayport::binding {

// `function` is a handle or a name. Throws `unsupported`, naming the construct and its line.
std::vector<Array> run_on_each_element(const octave_value& function, Argument argument,
                                       std::span<const Array> inputs, const Shape& shape,
                                       int outputs);

}  // namespace arrayport::binding
