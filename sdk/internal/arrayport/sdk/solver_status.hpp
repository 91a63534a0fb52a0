#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace arrayport::sdk {

// Names the first page whose `info` is not 0: "potrf: info=3", or "getrf: batch[17] info=2".
inline std::optional<std::string> solver_failure(std::string_view solver,
                                                 std::span<const std::int32_t> info) {
  const auto failed = std::find_if(info.begin(), info.end(), [](auto code) { return code != 0; });
  if (failed == info.end()) return std::nullopt;
  const std::string page = "batch[" + std::to_string(failed - info.begin()) + "] ";
  return std::string(solver) + ": " + (info.size() > 1 ? page : "") +
         "info=" + std::to_string(*failed);
}

}  // namespace arrayport::sdk
