// What the ICD loader finds.
#pragma once

#include <string>
#include <vector>

#include "api.hpp"
#include "arrayport/kernels/backend.hpp"

namespace arrayport::opencl {

// Those of every platform that can build and run our kernels. Throws if there are none.
std::vector<cl_device_id> usable_devices();

template <class T>
T property(cl_device_id device, cl_device_info which) {
  T value{};
  check("clGetDeviceInfo", clGetDeviceInfo(device, which, sizeof value, &value, nullptr));
  return value;
}

ap_device_info info_of(cl_device_id device);
kernels::Target target_of(cl_device_id device);
std::string build_options_for(cl_device_id device);

}  // namespace arrayport::opencl
