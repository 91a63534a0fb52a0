// What CUDA C++ has built in, for the host's compiler. The mock of NVRTC puts this before a
// kernel's source, and MOCK_EXPORT_KERNEL after it.
#include <type_traits>
#include <utility>

#include "kernel_interface.hpp"

static MockThread current_thread;
static const MockIndex& gridDim = current_thread.grid_size;
static const MockIndex& blockDim = current_thread.block_size;
static const MockIndex& blockIdx = current_thread.block;
static const MockIndex& threadIdx = current_thread.thread;

struct alignas(16) double2 { double x, y; };
struct int3 { int x, y, z; };

#define __constant__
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

// One thread runs at a time, and one access is what the meter should see.
__attribute__((no_sanitize_thread, noinline)) static void put_unseen(unsigned* at, unsigned value) { *at = value; }
static inline unsigned atomicCAS(unsigned* at, unsigned expected, unsigned value) {
  const unsigned old = *at;
  if (old == expected) put_unseen(at, value);
  return old;
}
static inline unsigned atomicMax(unsigned* at, unsigned value) {
  const unsigned old = *at;
  if (old < value) put_unseen(at, value);
  return old;
}

// IEEE 754 defines these, so the host's are the same.
#define EXACT(name, parameters, arguments)                                              \
  static inline float name parameters(float) { return __builtin_##name##f arguments; } \
  static inline double name parameters(double) { return __builtin_##name arguments; }
#define TAKES_1(T) (T a)
#define TAKES_2(T) (T a, T b)
#define TAKES_3(T) (T a, T b, T c)
#define TAKES_COUNT(T) (T a, int b)
#define TAKES_POINTER(T) (T a, int* b)
EXACT(ceil, TAKES_1, (a))
EXACT(copysign, TAKES_2, (a, b))
EXACT(fabs, TAKES_1, (a))
EXACT(floor, TAKES_1, (a))
EXACT(fma, TAKES_3, (a, b, c))
EXACT(frexp, TAKES_POINTER, (a, b))
EXACT(ldexp, TAKES_COUNT, (a, b))
EXACT(sqrt, TAKES_1, (a))
EXACT(trunc, TAKES_1, (a))

#define TOOLKIT_FUNCTION(name, arity)                         \
  float name TAKES_##arity(float) __asm__("__nv_" #name "f"); \
  double name TAKES_##arity(double) __asm__("__nv_" #name);
#include "functions.def"

template <class T>
static T parameter_at(void* bytes) {
  T value;
  __builtin_memcpy(&value, bytes, sizeof value);
  return value;
}

template <auto Kernel, class... Parameters>
static MockKernel describe(void (*)(Parameters...), unsigned max_threads, bool has_barrier) {
  static const MockParameter listed[] = {{sizeof(Parameters), std::is_pointer_v<Parameters>}..., {}};
  const auto run = [](void** given) {
    [given]<std::size_t... K>(std::index_sequence<K...>) { Kernel(parameter_at<Parameters>(given[K])...); }
    (std::index_sequence_for<Parameters...>{});
  };
  return {&current_thread, max_threads, has_barrier, sizeof...(Parameters), listed, run};
}

#define MOCK_EXPORT_KERNEL(symbol, name, max_threads, has_barrier) \
  extern "C" const MockKernel mock_of_##symbol;                  \
  const MockKernel mock_of_##symbol = describe<name>(name, max_threads, has_barrier);
