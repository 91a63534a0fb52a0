#include "compiler.hpp"

#include <nvrtc.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "driver.hpp"
#include "toolkit.hpp"

namespace arrayport::cuda {

struct Compiler::Nvrtc {
  void* library;
  // NOLINTBEGIN(readability-identifier-naming)
  AP_LOADED(nvrtcCompileProgram);
  AP_LOADED(nvrtcCreateProgram);
  AP_LOADED(nvrtcDestroyProgram);
  AP_LOADED(nvrtcGetCUBIN);
  AP_LOADED(nvrtcGetCUBINSize);
  AP_LOADED(nvrtcGetErrorString);
  AP_LOADED(nvrtcGetNumSupportedArchs);
  AP_LOADED(nvrtcGetPTX);
  AP_LOADED(nvrtcGetPTXSize);
  AP_LOADED(nvrtcGetProgramLog);
  AP_LOADED(nvrtcGetProgramLogSize);
  AP_LOADED(nvrtcGetSupportedArchs);
  AP_LOADED(nvrtcVersion);
  // NOLINTEND(readability-identifier-naming)

  void check(std::string_view call, nvrtcResult result) const {
    if (result != NVRTC_SUCCESS)
      throw Error(ErrorCode::failed, call, ": ", nvrtcGetErrorString(result));
  }

  std::string text_of(nvrtcProgram program, decltype(::nvrtcGetPTXSize)* get_size,
                      decltype(::nvrtcGetPTX)* get) const {
    std::size_t size = 0;
    check("nvrtcGet...Size", get_size(program, &size));
    std::string text(size, '\0');
    check("nvrtcGet...", get(program, text.data()));
    return text;
  }
};

#define AP_NVRTC(function, ...) api_->check(#function, api_->function(__VA_ARGS__))

const Compiler& Compiler::for_capability(int capability) {
  static std::mutex mutex;
  static auto& found = *new std::map<int, Compiler>;  // a static runtime may outlive it otherwise
  const std::lock_guard lock(mutex);
  if (!found.contains(capability)) {
    const int wanted_major = capability < 75 ? 12 : driver_version() / 1000;  // 13 dropped the rest
    try_each_copy(Library::nvrtc, wanted_major, [&](void* library) {
      const Compiler compiler(library, capability);
      compiler.compile("");  // it loads without its built-in functions, but then compiles nothing
      found.emplace(capability, compiler);
    });
  }
  return found.at(capability);
}

Compiler::Compiler(void* library, int capability)
    : api_(std::make_shared<Nvrtc>(Nvrtc{library})),
      knows_the_gpu_(architecture_for(capability) == capability),
      options_{std::string("--gpu-architecture=") + (knows_the_gpu_ ? "sm_" : "compute_") +
                   std::to_string(architecture_for(capability)),
               "--std=c++17",
               "--fmad=false",
               "--ftz=false",
               "--prec-div=true",
               "--prec-sqrt=true"} {}

// The latest that NVRTC has and the GPU can run.
int Compiler::architecture_for(int capability) const {
  int count = 0;
  AP_NVRTC(nvrtcGetNumSupportedArchs, &count);
  std::vector<int> known(count);
  AP_NVRTC(nvrtcGetSupportedArchs, known.data());
  std::erase_if(known, [&](int architecture) { return architecture > capability; });
  if (known.empty()) {
    throw Error(ErrorCode::unsupported, "NVRTC ", version(),
                " no longer compiles for compute capability ", capability / 10, '.',
                capability % 10);
  }
  return *std::max_element(known.begin(), known.end());
}

std::string Compiler::version() const {
  int major = 0;
  int minor = 0;
  AP_NVRTC(nvrtcVersion, &major, &minor);
  return std::to_string(major) + '.' + std::to_string(minor);
}

std::string Compiler::path() const {
  Dl_info symbol{};
  dladdr(reinterpret_cast<void*>(api_->nvrtcVersion), &symbol);
  return symbol.dli_fname;
}

std::string Compiler::identity() const {
  std::string text = "NVRTC " + version();
  for (const std::string& option : options_) text += ' ' + option;
  return text;
}

std::string Compiler::compile(const std::string& source) const {
  const Nvrtc& api = *api_;
  nvrtcProgram program = nullptr;
  AP_NVRTC(nvrtcCreateProgram, &program, source.c_str(), "kernel.cu", 0, nullptr, nullptr);
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(
      &program, api.nvrtcDestroyProgram);

  std::vector<const char*> options(options_.size());
  std::transform(options_.begin(), options_.end(), options.begin(),
                 [](const std::string& option) { return option.c_str(); });
  const nvrtcResult result =
      api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  if (result != NVRTC_SUCCESS) {
    const std::string log =
        api.text_of(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
    throw Error(ErrorCode::failed, "a kernel did not build: ", api.nvrtcGetErrorString(result),
                ": ", log.substr(0, log.find('\0')));
  }
  return knows_the_gpu_ ? api.text_of(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                        : api.text_of(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX);
}

}  // namespace arrayport::cuda
