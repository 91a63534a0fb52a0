// What the files of the mock share.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "control.hpp"
#include "kernel_interface.hpp"

// NOLINTBEGIN(readability-identifier-naming): cuda.h has named these.
struct CUctx_st {
  int retained = 0;
  CUresult fault = CUDA_SUCCESS;
  std::set<CUcontext> peers;  // whose memory it may reach, unless that is from a pool
};

struct CUstream_st {
  CUcontext context;
  std::deque<std::function<void()>> queue;
  std::size_t done = 0;
};

struct CUfunc_st {
  CUcontext context;
  const MockKernel* kernel;
  int queued = 0;
};
// NOLINTEND(readability-identifier-naming)

namespace cuda_mock {

inline constexpr std::size_t memory_bytes = std::size_t{4} << 30U;

[[noreturn]] void misuse(std::string_view what);
int setting(const char* name, int otherwise);

// Runs `body` under the lock, unless a failure is injected or the state forbids the call.
enum class Needs { nothing, init, context };
CUresult call(const char* function, Needs needs, const std::function<CUresult()>& body);

bool exists(CUdevice device);
CudaMockCounts& counts();
CUcontext current_context();
CUcontext primary_context(CUdevice device);
void count_object(int change);

// The default stream is refused, because it would wait for every other library's work.
CUresult enqueue(CUstream stream, std::function<void()> command);

std::size_t free_bytes();
// Device memory can be touched only while this is on.
void expose_memory(bool on);
// Whether the range lies within one live allocation of the context.
bool is_allocated(CUdeviceptr address, std::size_t size, CUcontext context = current_context());
// Of the module's variable at this address, or 0.
std::size_t size_of_variable(CUdeviceptr address);

}  // namespace cuda_mock

#define MOCK_CALL(needs, ...) \
  return cuda_mock::call(__func__, cuda_mock::Needs::needs, [&]() -> CUresult __VA_ARGS__)
