// What CUDA C++ has built in, for the host's compiler. The double of NVRTC puts this before a
// kernel's source, and DOUBLE_EXPORT_KERNEL after it.
#include <math.h>
#include <string.h>

#include <utility>

#include "kernel_interface.hpp"

static DoubleThread current_thread;
struct Coordinate {
  unsigned& x;
};
static const Coordinate blockIdx{current_thread.block};
static const Coordinate threadIdx{current_thread.thread};

#define __global__
#define __device__
#define __launch_bounds__(threads, blocks)
#define __forceinline__ inline
#define __noinline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static  // blocks run one at a time
#define __syncthreads() current_thread.barrier()
#define __umul64hi(a, b) ((unsigned long long)((unsigned __int128)(a) * (b) >> 64))
#define __uint_as_float(bits) __builtin_bit_cast(float, bits)

template <class T>
static T parameter_at(void* bytes) {
  T value;
  memcpy(&value, bytes, sizeof value);
  return value;
}

template <auto Kernel, class... Parameters>
static DoubleKernel describe(void (*)(Parameters...), unsigned max_threads, bool has_barrier) {
  static const unsigned sizes[] = {sizeof(Parameters)...};
  const auto run = [](void** given) {
    [given]<size_t... K>(std::index_sequence<K...>) { Kernel(parameter_at<Parameters>(given[K])...); }
    (std::index_sequence_for<Parameters...>{});
  };
  return {&current_thread, max_threads, has_barrier, sizeof...(Parameters), sizes, run};
}

#define DOUBLE_EXPORT_KERNEL(name, has_barrier)                        \
  extern "C" const DoubleKernel double_of_##name;                      \
  const DoubleKernel double_of_##name = describe<name>(name, GROUP_SIZE, has_barrier);
