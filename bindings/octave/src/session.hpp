// The interpreter's one runtime, and how the host's errors and warnings reach the user.
#pragma once

#include "arrayport/error.hpp"
#include "arrayport/runtime.hpp"

namespace arrayport::binding {

// Reads the configuration on first use.
const Runtime& runtime();
// Arrays that are still alive keep what they need.
void release_runtime();

// Raises the Octave error that stands for `failure`.
[[noreturn]] void raise(const Error& failure);

// The host's warnings wait until it has returned, because Octave can turn a warning into an error.
void issue_warnings();

// Every way in from Octave goes through this.
template <class Work>
auto guarded(const Work& work) {
  try {
    auto result = work();
    issue_warnings();
    return result;
  } catch (const Error& failure) {
    raise(failure);
  }
}

}  // namespace arrayport::binding
