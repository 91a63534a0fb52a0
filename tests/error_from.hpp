#pragma once

#include <gtest/gtest.h>

#include <string>

#include "arrayport/error.hpp"

namespace arrayport {

// The message of the error that `action` throws, which must have this code.
template <class Action>
std::string error_from(ErrorCode code, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(static_cast<int>(error.code()), static_cast<int>(code)) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace arrayport
