#pragma once

#include "arrayport/provider.h"
#include "driver.hpp"

namespace arrayport::cuda {

ap_device_info info_of(CUdevice device);

// From its clocks, its bus and its cache.
void adjust_costs(CUdevice device, ap_costs& costs);

}  // namespace arrayport::cuda
