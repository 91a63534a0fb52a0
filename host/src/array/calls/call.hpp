// Primitives and routines that have one result. All of it needs a `CheckedScope`.
#pragma once

#include <initializer_list>
#include <span>

#include "array/core/internals.hpp"
#include "plan/call.hpp"

namespace arrayport {

using CallInputs = boost::container::static_vector<const Array*, plan::max_inputs>;

// Records the call, so that it can be merged with an equal one, or dropped.
Array record(plan::Call call, ElementType type, const Shape& shape, const CallInputs& inputs);

// Launches it now, on a result that already exists.
void launch(const plan::Call& call, const CallInputs& inputs, device::Data& result);

}  // namespace arrayport
