// A runtime's devices, one by one.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "arrayport/array.hpp"

namespace arrayport {

struct DeviceStatistics {
  std::string device;                 // such as "cuda:1"
  Statistics counts;                  // its part of the runtime's, but for fallbacks
  std::uint64_t multiplications = 0;  // in products, solves and factorisations, by their sizes
  std::uint64_t bytes_from_peers = 0;
  // The most that the plan of any shared work set aside here, and on the host.
  std::uint64_t planned_bytes = 0;
  std::uint64_t planned_host_bytes = 0;
};
// Of each device that has been opened.
AP_EXPORT std::vector<DeviceStatistics> device_statistics(const Runtime& runtime);

// For libraries that take CUDA pointers. `edit` may read and write the elements of a copy of `x`,
// and has the device's context current. Throws `unsupported` unless `has_cuda_memory`.
AP_EXPORT bool has_cuda_memory(const Runtime& runtime);
AP_EXPORT Array edit_in_cuda_memory(const Array& x, const std::function<void(void*)>& edit);

}  // namespace arrayport
