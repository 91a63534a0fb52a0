#pragma once

#include <cmath>
#include <utility>

#include "arrayport/error.hpp"
#include "arrayport/provider.h"

namespace arrayport::sdk {

// Throws `invalid` unless the figures are ones that the contract allows.
inline void check_costs(const ap_costs& costs) {
  for (const auto& [name, figure] : {std::pair{"launch_ns", costs.launch_ns},
                                     {"bytes_per_ns", costs.bytes_per_ns},
                                     {"additions_per_ns", costs.additions_per_ns}}) {
    if (!(figure > 0) || std::isinf(figure)) {
      throw Error(ErrorCode::invalid, AP_COSTS, ": ", name, " is ", figure,
                  ", not a number above 0");
    }
  }
}

}  // namespace arrayport::sdk
