#pragma once

#include "arrayport/provider.h"
#include "driver.hpp"

namespace arrayport::cuda {

ap_device_info info_of(CUdevice device);

}  // namespace arrayport::cuda
