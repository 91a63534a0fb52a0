#pragma once

#include "arrayport/error.hpp"

namespace arrayport::conformance {

// Fails the case at work unless the condition holds. The parts make up the message.
template <class... Parts>
void require(bool holds, const Parts&... problem) {
  if (!holds) throw Error(ErrorCode::failed, problem...);
}

}  // namespace arrayport::conformance
