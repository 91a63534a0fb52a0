// What the mock says of its GPUs.
#include <cstdio>
#include <cstdlib>

#include "state.hpp"

using namespace cuda_mock;

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
CUresult cuDeviceGetCount(int* count) {
  MOCK_CALL(init, {
    *count = setting("CUDA_DOUBLE_DEVICES", 1);
    return CUDA_SUCCESS;
  });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  MOCK_CALL(init, { return exists(*device = ordinal) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  MOCK_CALL(init, {
    std::snprintf(name, length, "Mock, not a GPU");
    return exists(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  MOCK_CALL(init, {
    *uuid = {{static_cast<char>(device)}};
    return exists(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
  });
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
  MOCK_CALL(init, {
    *bytes = memory_bytes;
    return exists(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  const int capability = setting("CUDA_DOUBLE_CAPABILITY", 90);
  const std::map<CUdevice_attribute, int> known{
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, capability / 10},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, capability % 10},
      {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 2},
      {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1000000},
      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2000000},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 1024},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 4 << 20},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, CU_COMPUTEMODE_DEFAULT},
      {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 1},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, INT32_MAX},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
      {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 2},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 48 << 10},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1 - setting("CUDA_DOUBLE_NO_POOLS", 0)},
      // Plans depend on it, and the meter is to see those of a large GPU.
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
       std::getenv("CUDA_DOUBLE_METER") != nullptr ? 132 : 4}};
  MOCK_CALL(init, {
    *value = known.at(which);
    return exists(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
  });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  MOCK_CALL(init, {
    *can = device != peer && setting("CUDA_DOUBLE_NO_PEERS", 0) == 0 ? 1 : 0;
    return exists(device) && exists(peer) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
  });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
