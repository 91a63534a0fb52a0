#include "description.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "arrayport/kernels/engine.hpp"
#include "compiler.hpp"

namespace arrayport::cuda {
namespace {

// As nvidia-smi writes it.
std::string uuid_of(CUdevice device) {
  CUuuid uuid{};
  AP_CUDA(cuDeviceGetUuid, &uuid, device);
  std::ostringstream text;
  text << "GPU" << std::hex << std::setfill('0');
  for (int k = 0; const char byte : uuid.bytes) {
    if (k == 0 || (k >= 4 && k <= 10 && k % 2 == 0)) text << '-';
    text << std::setw(2) << (byte & 0xFF);
    ++k;
  }
  return text.str();
}

void add_properties(CUdevice device, ap_device_info& info) {
  const auto add = [&](const char* name, auto... attributes) {
    sdk::add_property(info, name, attribute(device, attributes)...);
  };
  add("max_group_size", CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  add("max_group_extents", CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
      CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z);
  add("max_grid_extents", CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
      CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z);
  add("local_memory_bytes", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  add("simd_width", CU_DEVICE_ATTRIBUTE_WARP_SIZE);
  add("clock_khz", CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
  add("has_watchdog", CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT);
  add("copy_engines", CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT);
  add("maps_host_memory", CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY);
  add("single_to_double_speed", CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
  constexpr std::array modes{"Default", "Exclusive thread", "Prohibited", "Exclusive process"};
  sdk::add_property(info, "compute_mode",
                    modes.at(attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE)));
  const int version = driver_version();
  sdk::add_property(info, "driver_version",
                    std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10));
  sdk::add_property(info, "uuid", uuid_of(device));
}

}  // namespace

ap_device_info info_of(CUdevice device) {
  ap_device_info info{};
  info.kind = AP_DEVICE_GPU;
  AP_CUDA(cuDeviceGetName, info.name, sizeof info.name, device);
  const int capability = compute_capability(device);
  sdk::copy_text(std::to_string(capability / 10) + '.' + std::to_string(capability % 10),
                 info.architecture);
  std::size_t bytes = 0;
  AP_CUDA(cuDeviceTotalMem, &bytes, device);
  info.memory_bytes = info.largest_buffer_bytes = bytes;
  info.element_types = (1U << AP_ELEMENT_TYPE_COUNT) - 1;
  info.compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  info.max_operands = kernels::max_operands;
  info.max_scalars = kernels::max_scalars;
  add_properties(device, info);
  try {
    const Compiler& compiler = Compiler::for_capability(capability);
    sdk::add_property(info, "compiler_version", compiler.version());
    sdk::add_property(info, "compiler", compiler.path());
  } catch (const Error& error) {
    sdk::copy_text(error.what(), info.problem);
  }
  return info;
}

void adjust_costs(CUdevice device, ap_costs& costs) {
  const auto figure = [device](CUdevice_attribute which) { return attribute(device, which); };
  constexpr double per_ns = 1e-6;  // of a clock in kHz
  constexpr double transfers_per_tick = 2;
  constexpr double lanes_of_a_multiprocessor = 128;
  const double bytes = per_ns * figure(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) * transfers_per_tick *
                       figure(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
  const double additions =
      per_ns * figure(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) * lanes_of_a_multiprocessor *
      figure(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) /
      std::max(1, figure(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO));
  // A GPU that shares the host's memory may report no bus.
  if (bytes > 0) costs.bytes_per_ns = bytes;
  if (additions > 0) costs.additions_per_ns = additions;
  costs.fast_memory_bytes = figure(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
}

}  // namespace arrayport::cuda
