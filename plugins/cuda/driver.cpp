#include "driver.hpp"

#include <string>

namespace arrayport::cuda {
namespace {

std::string name_of(const Driver& api, CUresult result) {
  const char* name = nullptr;
  api.cuGetErrorName(result, &name);  // a stub library leaves it null
  return (name != nullptr ? std::string(name) + ", " : "") + "error " + std::to_string(result);
}

Error why_unavailable(const Driver& api, CUresult result) {
  switch (result) {
    case CUDA_ERROR_STUB_LIBRARY:
      return Error(ErrorCode::unsupported, "libcuda.so.1 is the toolkit's stub, not a driver");
    case CUDA_ERROR_NO_DEVICE:
      return Error(ErrorCode::unsupported, "the NVIDIA driver finds no GPU");
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      return Error(ErrorCode::device_lost,
                   "the NVIDIA driver and its kernel module differ; to mend this, reboot");
    default:
      return Error(ErrorCode::device_lost, "the NVIDIA driver did not start (",
                   name_of(api, result), "); to see why, run: nvidia-smi");
  }
}

Driver load_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw Error(ErrorCode::unsupported, "no NVIDIA driver is installed (", dlerror(), ')');
  }
  const Driver api{library};
  if (const CUresult result = api.cuInit(0); result != CUDA_SUCCESS) {
    throw why_unavailable(api, result);
  }
  return api;
}

ErrorCode code_of(CUresult result) {
  // Older headers lack these names.
  constexpr int contained = 226;
  constexpr int tensor_memory_leak = 721;
  switch (static_cast<int>(result)) {
    case CUDA_ERROR_OUT_OF_MEMORY: return ErrorCode::out_of_memory;
    // After any of these, every call gives the same error until the process ends.
    case contained:
    case tensor_memory_leak:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED: return ErrorCode::device_lost;
    default: return ErrorCode::failed;
  }
}

}  // namespace

const Driver& driver() {
  static const Driver api = load_driver();
  return api;
}

void check(std::string_view call, CUresult result) {
  if (result == CUDA_SUCCESS) return;
  const ErrorCode code = code_of(result);
  throw Error(code, call, ": ", name_of(driver(), result),
              code == ErrorCode::device_lost ? " (only a new process can use this GPU again)" : "");
}

int attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  AP_CUDA(cuDeviceGetAttribute, &value, which, device);
  return value;
}

int compute_capability(CUdevice device) {
  return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

int driver_version() {
  int version = 0;
  AP_CUDA(cuDriverGetVersion, &version);
  return version;
}

Context::Context(CUdevice device) : device_(device) {
  AP_CUDA(cuDevicePrimaryCtxRetain, &handle_, device);
}

Context::~Context() { driver().cuDevicePrimaryCtxRelease(device_); }

Context::Current::Current(const Context& context) noexcept
    : pushed_(driver().cuCtxPushCurrent(context.handle_) == CUDA_SUCCESS) {}

Context::Current::~Current() {
  CUcontext popped = nullptr;
  if (pushed_) driver().cuCtxPopCurrent(&popped);
}

}  // namespace arrayport::cuda
