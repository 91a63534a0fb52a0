// Kernels and dispatch on the selected device, beside a plain memory copy.
#include <benchmark/benchmark.h>

#include <cstring>
#include <vector>

#include "arrayport/arrayport.hpp"

namespace arrayport {
namespace {

constexpr Extent side = 4096;
constexpr Extent bytes = side * side * sizeof(double);

// On one core, and on every core as the kernels are.
void memory_copy(benchmark::State& state) {
  const std::vector<char> source(bytes, 1);
  std::vector<char> target(bytes, 2);
  for ([[maybe_unused]] auto iteration : state) {
    std::memcpy(target.data(), source.data(), bytes);
    benchmark::ClobberMemory();
  }
  state.SetBytesProcessed(state.iterations() * 2 * bytes);
}
BENCHMARK(memory_copy)->Threads(1)->ThreadPerCpu()->UseRealTime()->Unit(benchmark::kMillisecond);

// `passes` is how many whole arrays it reads and writes.
void kernel(benchmark::State& state, int passes,
            Array (*work)(const Array&, const Array&, const Array&)) {
  const Runtime runtime;
  const auto input = [&] { return uniform(runtime, ElementType::f64, {side, side}); };
  const Array a = input();
  const Array b = input();
  const Array c = input();
  runtime.wait();
  const auto run = [&] {
    const Array result = work(a, b, c);
    runtime.wait();
  };
  run();  // which compiles, and fills the pool
  for ([[maybe_unused]] auto iteration : state) run();
  state.SetBytesProcessed(state.iterations() * passes * bytes);
}

#define AP_KERNEL(name, passes, expression)                                     \
  BENCHMARK_CAPTURE(kernel, name, passes,                                       \
                    [](const Array& a, [[maybe_unused]] const Array& b,         \
                       [[maybe_unused]] const Array& c) { return expression; }) \
      ->UseRealTime()                                                           \
      ->Unit(benchmark::kMillisecond)
AP_KERNEL(triad, 4, a + b * c);
AP_KERNEL(squared_distance, 2, sumsq(a - b, Axes::all()));
AP_KERNEL(row_sums, 1, sum(a, 1));
AP_KERNEL(transposed_sum, 3, a + transpose(b));
AP_KERNEL(sine, 2, sin(a));
AP_KERNEL(running_sum, 2, cumsum(a, 0));

void dispatch(benchmark::State& state, bool launches) {
  const Runtime runtime;
  const Array x = uniform(runtime, ElementType::f64, {16, 1});
  runtime.wait();
  for ([[maybe_unused]] auto iteration : state) {
    const Array y = x + x;
    if (launches) evaluate(y);
  }
}
BENCHMARK_CAPTURE(dispatch, record, false);
BENCHMARK_CAPTURE(dispatch, record_and_launch, true);

}  // namespace
}  // namespace arrayport
