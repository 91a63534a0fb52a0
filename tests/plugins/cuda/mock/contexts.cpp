// The start of the driver, its contexts, and the checks and injected failures of every call.
#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <sstream>

#include "control.hpp"
#include "state.hpp"

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
namespace cuda_mock {
namespace {

constexpr int always = INT32_MIN;

struct Injection {
  std::string function;
  int successes = always;
  int result = CUDA_SUCCESS;
};

// Never destroyed, like a driver's: callers may come back from their own destructors.
struct State {
  std::recursive_mutex mutex;
  bool started = false;
  Injection injection;
  std::array<CUctx_st, 8> contexts;
  CudaMockCounts counts{};
};

State& state() {
  static State& instance = *[] {
    auto* fresh = new State;
    const char* text = std::getenv("CUDA_DOUBLE_FAIL");
    std::istringstream(text != nullptr ? text : "") >> fresh->injection.function >>
        fresh->injection.result;
    return fresh;
  }();
  return instance;
}

struct ContextStack {
  std::array<CUcontext, 16> contexts;
  std::size_t depth;
};
thread_local ContextStack stack;

}  // namespace

void misuse(std::string_view what) {
  std::cerr << "CUDA mock: " << what << '\n';
  std::abort();
}

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : otherwise;
}

CUresult call(const char* function, Needs needs, const std::function<CUresult()>& body) {
  const std::lock_guard lock(state().mutex);
  if (needs != Needs::nothing && !state().started) return CUDA_ERROR_NOT_INITIALIZED;
  if (needs == Needs::context) {
    if (stack.depth == 0) misuse(std::string(function) + " was called with no current context");
    if (current_context()->retained == 0) return CUDA_ERROR_CONTEXT_IS_DESTROYED;
    if (current_context()->fault != CUDA_SUCCESS) return current_context()->fault;
  }
  Injection& injection = state().injection;
  if (!injection.function.empty() && std::string_view(function).starts_with(injection.function) &&
      (injection.successes == always || injection.successes-- == 0)) {
    if (injection.successes == always) return static_cast<CUresult>(injection.result);
    return static_cast<CUresult>(std::exchange(injection, {}).result);
  }
  return body();
}

bool exists(CUdevice device) { return device >= 0 && device < setting("CUDA_DOUBLE_DEVICES", 1); }

CudaMockCounts& counts() { return state().counts; }
CUcontext current_context() { return stack.contexts.at(stack.depth - 1); }
CUcontext primary_context(CUdevice device) { return &state().contexts.at(device); }
void count_object(int change) { state().counts.objects += change; }

}  // namespace cuda_mock

using namespace cuda_mock;

void cuda_mock_fail(const char* function, int successes, CUresult result) {
  state().injection = {function, successes, result};
}

CudaMockCounts cuda_mock_counts() { return state().counts; }

CUresult cuInit(unsigned flags) {
  MOCK_CALL(nothing, {
    if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
    if (setting("CUDA_DOUBLE_CRASH", 0) != 0) std::raise(SIGSEGV);
    state().started = exists(0);
    return state().started ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
  });
}

CUresult cuDriverGetVersion(int* version) {
  *version = setting("CUDA_DOUBLE_DRIVER", CUDA_VERSION);
  return CUDA_SUCCESS;
}

// The real NVRTC asks for the driver's cache.
CUresult cuGetExportTable(const void** /*table*/, const CUuuid* /*id*/) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuGetErrorName(CUresult result, const char** name) {
  *name = result == CUDA_ERROR_OUT_OF_MEMORY     ? "CUDA_ERROR_OUT_OF_MEMORY"
          : result == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                                 : nullptr;
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  MOCK_CALL(init, {
    if (!exists(device)) return CUDA_ERROR_INVALID_DEVICE;
    *context = &state().contexts.at(device);
    ++(*context)->retained;
    count_object(1);
    return CUDA_SUCCESS;
  });
}

// The last release resets the context, but nothing cures a fault.
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  MOCK_CALL(init, {
    CUctx_st& context = state().contexts.at(device);
    if (context.retained == 0) misuse("a context was released more often than it was retained");
    if (--context.retained == 0) context.peers.clear();
    count_object(-1);
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  MOCK_CALL(context, {
    if (flags != 0 || peer == current_context()) return CUDA_ERROR_INVALID_VALUE;
    const bool is_new = current_context()->peers.insert(peer).second;
    return is_new ? CUDA_SUCCESS : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  MOCK_CALL(init, {
    stack.contexts.at(stack.depth++) = context;
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  MOCK_CALL(init, {
    if (stack.depth == 0) misuse("there is no context to pop");
    *context = stack.contexts.at(--stack.depth);
    return CUDA_SUCCESS;
  });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
