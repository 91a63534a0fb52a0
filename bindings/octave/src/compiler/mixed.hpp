// A number whose class differs by element, as after `if v > 0, y = v; else, y = 0; end` on singles.
//
// It holds one alternative for each class that it may have. An operation is applied to each, and
// where the results have one class they are one symbol again.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include <functional>
#include <vector>

#include "arrayport/array.hpp"

namespace arrayport::binding {

struct Alternative {
  Array applies;  // a logical; for each element, that of just one alternative is true
  Array value;
};

// One symbol if the alternatives have one class, and otherwise a mixed number.
octave_value merged(const std::vector<Alternative>& alternatives);
// Of a mixed number, or the only one of any other number.
std::vector<Alternative> alternatives_of(const octave_value& number);

bool is_mixed(const octave_value& value);
// Whether the value may differ by element.
bool varies(const octave_value& value);
bool any_varies(const octave_value_list& values);

// The results of `operation`, which is never given a mixed number. It must do nothing but compute.
octave_value_list for_each_class(
    const octave_value_list& values,
    const std::function<octave_value_list(const octave_value_list&)>& operation);

}  // namespace arrayport::binding
