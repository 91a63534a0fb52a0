// Conjugate symmetry that follows from how a spectrum was made. All of it needs a `CheckedScope`.
#pragma once

#include <functional>
#include <span>

#include "array/core/internals.hpp"

namespace arrayport {

// Notes that `spectrum` is the transform of a real signal along these axes.
void note_symmetric(const Array& spectrum, std::span<const Axis> axes);

// Whether `spectrum` is elementwise work, of a kind that keeps symmetry, on such transforms, on
// real numbers and on other arrays that are symmetric. Those are put to `check`, once in their
// lives.
bool is_symmetric_by_construction(const Array& spectrum, std::span<const Axis> axes,
                                  const std::function<bool(const Array&)>& check);

}  // namespace arrayport
