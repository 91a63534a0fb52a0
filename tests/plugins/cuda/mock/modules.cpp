// Modules, each of which is a shared library that the host's compiler has built.
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

#include "host_build.hpp"
#include "state.hpp"

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
struct CUmod_st {
  void* library;
  CUfunc_st function;
};

namespace cuda_mock {
namespace {

void* load_library(const char* image) {
  char* bytes = nullptr;
  const auto size = static_cast<std::streamsize>(std::strtoull(image, &bytes, 10));
  if (*bytes != '\n') return nullptr;
  std::string path = std::filesystem::temp_directory_path() / "cuda-mock-XXXXXX";
  close(mkstemp(path.data()));
  std::ofstream(path, std::ios::binary).write(bytes + 1, size);
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  unlink(path.c_str());
  return library;
}

CUresult give_log(const std::string& log, std::span<const CUjit_option> options, void** values) {
  const auto value_of = [&](CUjit_option option) {
    const auto found = std::ranges::find(options, option);
    return found != options.end() ? values[found - options.begin()] : nullptr;
  };
  std::snprintf(static_cast<char*>(value_of(CU_JIT_ERROR_LOG_BUFFER)),
                reinterpret_cast<std::size_t>(value_of(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)), "%s",
                log.c_str());
  return CUDA_ERROR_INVALID_PTX;
}

}  // namespace

std::size_t size_of_variable(CUdeviceptr address) {
  Dl_info library{};
  void* symbol = nullptr;
  const bool found =
      dladdr1(reinterpret_cast<void*>(address), &library, &symbol, RTLD_DL_SYMENT) != 0;
  return found && symbol != nullptr ? static_cast<ElfW(Sym)*>(symbol)->st_size : 0;
}

}  // namespace cuda_mock

using namespace cuda_mock;

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  MOCK_CALL(context, {
    const auto* text = static_cast<const char*>(image);
    Built built;
    if (std::strstr(text, ".entry") != nullptr) {
      built = build_source_of_ptx(text);
      if (built.image.empty()) return give_log(built.log, {options, count}, values);
      text = built.image.c_str();
    }
    void* library = load_library(text);
    if (library == nullptr) return CUDA_ERROR_INVALID_IMAGE;
    *module = new CUmod_st{library, {current_context(), nullptr}};
    count_object(1);
    return CUDA_SUCCESS;
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  MOCK_CALL(context, {
    *function = &module->function;
    (*function)->kernel =
        static_cast<MockKernel*>(dlsym(module->library, (std::string("mock_of_") + name).c_str()));
    return (*function)->kernel != nullptr ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* size, CUmodule module,
                           const char* name) {
  MOCK_CALL(context, {
    *address = reinterpret_cast<CUdeviceptr>(dlsym(module->library, name));
    *size = size_of_variable(*address);
    return *size > 0 ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction function) {
  MOCK_CALL(context, {
    *value = static_cast<int>(function->kernel->max_threads);
    return which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? CUDA_SUCCESS
                                                            : CUDA_ERROR_INVALID_VALUE;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  MOCK_CALL(context, {
    if (module->function.queued > 0) misuse("a module was unloaded while its kernel was queued");
    dlclose(module->library);
    delete module;
    count_object(-1);
    return CUDA_SUCCESS;
  });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
