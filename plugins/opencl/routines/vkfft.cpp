#include "routines/vkfft.hpp"

#include <locale.h>  // NOLINT(modernize-deprecated-headers): it has POSIX's uselocale

#include <algorithm>

namespace {

// VkFFT gives a work-group as many points as local memory holds, and has no setting to limit that.
// PoCL reports the size of a cache, keeps each group's variables on one thread's stack, and
// overflows it on a processor with 2 MiB. So VkFFT is told of no more than a GPU has.
cl_int device_info_for_vkfft(cl_device_id device, cl_device_info which, std::size_t size,
                             void* value, std::size_t* written) {
  const cl_int status = clGetDeviceInfo(device, which, size, value, written);
  if (status == CL_SUCCESS && which == CL_DEVICE_LOCAL_MEM_SIZE) {
    auto& bytes = *static_cast<cl_ulong*>(value);
    bytes = std::min<cl_ulong>(bytes, 64 << 10);
  }
  return status;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
#define clGetDeviceInfo device_info_for_vkfft
// VkFFT would switch the whole process to the C locale, and back by a name that has been freed.
// NOLINTNEXTLINE(readability-identifier-naming)
#define setlocale(category, name) nullptr
#define VKFFT_BACKEND 3  // OpenCL
#include <vkFFT.h>
#undef setlocale
#undef clGetDeviceInfo

namespace arrayport::opencl {
namespace {

// VkFFT prints numbers into its kernels, so this thread needs a decimal point meanwhile.
class InTheCLocale {
 public:
  InTheCLocale() : previous_(uselocale(newlocale(LC_ALL_MASK, "C", nullptr))) {}
  InTheCLocale(const InTheCLocale&) = delete;
  InTheCLocale& operator=(const InTheCLocale&) = delete;
  ~InTheCLocale() { freelocale(uselocale(previous_)); }

 private:
  locale_t previous_;
};

// VkFFT keeps the address of nearly everything that it is given.
class Application {
 public:
  Application(Queue& queue, const Routine& routine)
      : queue_(queue),
        device_(queue.device()),
        context_(queue.context()),
        is_inverse_(routine.has(AP_INVERSE)),
        bytes_(routine.m * routine.n * routine.k * routine.pages * size_of(routine.type)),
        workspace_bytes_(bytes_) {
    VkFFTConfiguration configuration{};
    configuration.FFTdim = routine.k > 1 ? 3 : routine.n > 1 ? 2 : 1;
    configuration.size[0] = routine.m;
    configuration.size[1] = routine.n;
    configuration.size[2] = routine.k;
    configuration.numberBatches = routine.pages;
    configuration.doublePrecision = routine.type == ElementType::complex_f64 ? 1 : 0;
    configuration.useLUT = 1;  // or single precision would use the device's rough sines
    configuration.makeForwardPlanOnly = is_inverse_ ? 0 : 1;
    configuration.makeInversePlanOnly = is_inverse_ ? 1 : 0;
    configuration.device = &device_;
    configuration.context = &context_;
    configuration.bufferSize = &bytes_;
    configuration.userTempBuffer = 1;
    configuration.tempBufferSize = &workspace_bytes_;  // which it raises for a padded length
    configuration.specifyOffsetsAtLaunch = 1;
    const InTheCLocale locale;
    if (const VkFFTResult result = initializeVkFFT(&application_, configuration)) {
      throw Error(ErrorCode::unsupported, "VkFFT cannot plan it: error ", result);
    }
  }
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application() { deleteVkFFT(&application_); }

  // It needs none if each axis fits in local memory.
  std::uint64_t workspace_bytes() const {
    const VkFFTPlan& plan =
        *(is_inverse_ ? application_.localFFTPlan_inverse : application_.localFFTPlan);
    const auto passes = std::span(plan.numAxisUploads, application_.configuration.FFTdim);
    return *std::max_element(passes.begin(), passes.end()) > 1 ? workspace_bytes_ : 0;
  }

  void run(const Matrices& data, kernels::Buffer* workspace) {
    sdk::checked_narrow<std::uint32_t>("fft: last element",
                                       (data.byte_offset() + bytes_) / size_of(data.type));
    data_ = memory_of(*data.buffer);
    workspace_ = workspace != nullptr ? memory_of(*workspace) : data_;
    cl_command_queue handle = queue_.handle();
    VkFFTLaunchParams launch{};
    launch.commandQueue = &handle;
    launch.buffer = &data_;
    launch.tempBuffer = &workspace_;
    launch.bufferOffset = data.byte_offset();
    if (const VkFFTResult result = VkFFTAppend(&application_, is_inverse_ ? 1 : -1, &launch)) {
      throw Error(ErrorCode::failed, "VkFFTAppend gave error ", result);
    }
    queue_.submit();
  }

 private:
  Queue& queue_;
  cl_device_id device_;
  cl_context context_;
  bool is_inverse_;
  std::uint64_t bytes_;
  std::uint64_t workspace_bytes_;
  cl_mem data_ = nullptr;
  cl_mem workspace_ = nullptr;
  VkFFTApplication application_{};
};

}  // namespace

Transform vkfft_transform(const Tools& tools, const Routine& routine) {
  // Its offsets have 32 bits, and a padded length may be four times the true one.
  if (const std::uint64_t points = routine.m * routine.n * routine.k * routine.pages;
      points > UINT32_MAX / 5) {
    throw Error(ErrorCode::unsupported, "VkFFT cannot take ", points, " points");
  }
  const auto application = std::make_shared<Application>(tools.queue, routine);
  tools.client.count_compile();
  return {application->workspace_bytes(),
          [application](const Matrices& data, kernels::Buffer* workspace) {
            application->run(data, workspace);
          }};
}

}  // namespace arrayport::opencl
