// What `class` gives a user's code for a gpuArray.
//
// It is the text 'gpuArray', as in MATLAB. Programs pass it on, in cast(x, class(g)) and
// zeros(n, class(g)), where plain Octave would give the class of g's elements. So the text also
// carries that class.
#pragma once

#include <octave/octave-config.h>
#include <octave/ov-str-mat.h>

#include <optional>

#include "arrayport/element_type.hpp"
#include "interpreter.hpp"

namespace arrayport::binding {

class ClassName final : public octave_char_matrix_sq_str {
 public:
  explicit ClassName(ElementType part) : octave_char_matrix_sq_str(array_class), part_(part) {}

  // The class that `text` carries, if it came from `class` and still reads 'gpuArray'.
  static std::optional<ElementType> carried_by(const octave_value& text) {
    const auto* name = dynamic_cast<const ClassName*>(&text.get_rep());
    if (name == nullptr || !is_word(text, array_class)) return std::nullopt;
    return name->part_;
  }

 private:
  ElementType part_;
};

}  // namespace arrayport::binding
