#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

#include "arrayport/provider.h"

namespace arrayport {

// The contract's statuses, then the faults that only the host can find.
enum class ErrorCode {
  unsupported = AP_UNSUPPORTED,
  out_of_memory = AP_OUT_OF_MEMORY,
  invalid = AP_INVALID,
  failed = AP_FAILED,
  device_lost = AP_DEVICE_LOST,
  nonconformant = 16,  // shapes that do not agree
  wrong_type,          // an element type that the operation is not defined for
  bad_subscript,       // not a positive whole number
  out_of_range,        // a subscript past the end
  too_large,           // a size that overflows
  bad_value,           // found in the data, such as NaN as a logical
  bad_config,
  fallback_refused,
  interrupted,
};

// The one exception type. The message is its parts, streamed one after another.
class AP_EXPORT Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(ErrorCode code, const Parts&... parts)
      : std::runtime_error(join(parts...)), code_(code) {}

  ErrorCode code() const noexcept { return code_; }

 private:
  template <class... Parts>
  [[gnu::cold, gnu::noinline]] static std::string join(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return std::move(text).str();
  }

  ErrorCode code_;
};

}  // namespace arrayport
