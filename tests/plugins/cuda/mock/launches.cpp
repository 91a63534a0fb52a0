// Launches. A block's threads are fibers, which take turns from barrier to barrier.
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "control.hpp"
#include "meter.hpp"
#include "state.hpp"

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
namespace cuda_mock {
namespace {

using boost::context::fiber;

constexpr std::size_t max_parameter_bytes = 4096;
constexpr unsigned max_shared_bytes = 48 << 10;
constexpr std::size_t stack_bytes = 256 << 10;

CUresult next_fault = CUDA_SUCCESS;
fiber* scheduler = nullptr;  // of the thread that is running

void wait_at_barrier() {
  fiber* own = scheduler;
  *own = std::move(*own).resume();
  scheduler = own;
}

std::uint64_t count_of(MockIndex size) { return std::uint64_t{size.x} * size.y * size.z; }

bool fits(MockIndex size, MockIndex most) {
  return count_of(size) > 0 && size.x <= most.x && size.y <= most.y && size.z <= most.z;
}

MockIndex index_in(MockIndex size, unsigned position) {
  return {position % size.x, position / size.x % size.y, position / size.x / size.y};
}

struct Launch {
  const MockKernel& kernel;
  MockIndex grid_size;
  MockIndex block_size;
  unsigned shared_bytes;
  bool backwards;  // a race gives itself away in one order or the other
  std::vector<std::string> parameters = {};
  unsigned blocks = count_of(grid_size);
  unsigned threads = count_of(block_size);

  unsigned in_order(unsigned k, unsigned count) const { return backwards ? count - 1 - k : k; }

  void switch_to(unsigned k) const {
    kernel.current->thread = index_in(block_size, in_order(k, threads));
    meter::switch_to(in_order(k, threads));
  }

  void run() {
    std::vector<void*> pointers;
    for (std::string& bytes : parameters) pointers.push_back(bytes.data());
    std::vector<std::byte> shared(shared_bytes, std::byte{0xEB});
    for (unsigned block = 0; block < blocks; ++block) {
      *kernel.current = {grid_size, block_size,    index_in(grid_size, in_order(block, blocks)),
                         {},        shared.data(), wait_at_barrier};
      meter::start_block(threads);
      if (kernel.has_barrier) {
        run_in_fibers(pointers.data());
        continue;
      }
      for (unsigned k = 0; k < threads; ++k) {
        switch_to(k);
        kernel.run(pointers.data());
      }
      meter::end_round();
    }
  }

  void run_in_fibers(void** pointers) const {
    static boost::context::pooled_fixedsize_stack stacks(stack_bytes);
    std::vector<fiber> fibers;
    for (unsigned k = 0; k < threads; ++k) {
      fibers.emplace_back(std::allocator_arg, stacks, [this, pointers](fiber&& back) {
        scheduler = &back;
        kernel.run(pointers);
        return std::move(back);
      });
    }
    for (std::size_t waiting = threads; waiting > 0;) {
      waiting = 0;
      for (unsigned k = 0; k < threads; ++k) {
        switch_to(k);
        fibers[k] = std::move(fibers[k]).resume();
        waiting += fibers[k] ? 1 : 0;
      }
      meter::end_round();
      if (waiting > 0 && waiting < threads)
        misuse("only some threads of a block reached a barrier");
    }
  }
};

}  // namespace

}  // namespace cuda_mock

using namespace cuda_mock;

void cuda_mock_fault(CUresult result) { next_fault = result; }

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  MOCK_CALL(context, {
    const MockKernel& kernel = *function->kernel;
    if (function->context != current_context()) return CUDA_ERROR_INVALID_HANDLE;
    if (extra != nullptr) misuse("parameters in one buffer are not modelled");
    static bool backwards = false;
    Launch launch{kernel,
                  {grid_x, grid_y, grid_z},
                  {block_x, block_y, block_z},
                  shared_bytes,
                  backwards = !backwards};
    std::size_t parameter_bytes = 0;
    for (unsigned k = 0; k < kernel.parameter_count; ++k) {
      const auto [size, is_pointer] = kernel.parameters[k];
      launch.parameters.emplace_back(static_cast<const char*>(parameters[k]), size);
      parameter_bytes += size;
      const CUdeviceptr address = is_pointer ? *static_cast<CUdeviceptr*>(parameters[k]) : 0;
      if (address != 0 && !is_allocated(address, 1))
        misuse("a kernel was given a pointer to no live allocation");
    }
    if (!fits(launch.grid_size, {INT32_MAX, 65535, 65535}) ||
        !fits(launch.block_size, {1024, 1024, 64}) ||
        launch.threads > std::min(kernel.max_threads, 1024U) || shared_bytes > max_shared_bytes ||
        parameter_bytes > max_parameter_bytes) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    ++function->queued;
    return enqueue(stream, [function, launch]() mutable {
      --function->queued;
      if (next_fault != CUDA_SUCCESS)
        function->context->fault = std::exchange(next_fault, CUDA_SUCCESS);
      if (function->context->fault == CUDA_SUCCESS &&
          meter::start_kernel(function->context, launch.blocks))
        launch.run();
    });
  });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
