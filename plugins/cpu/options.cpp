#include "options.hpp"

#include <hwy/targets.h>
#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <thread>
#include <vector>

#include "arrayport/provider_options.hpp"

namespace arrayport::cpu {
namespace {

constexpr int max_threads = 1024;

struct SimdLevel {
  std::string_view name;
  const KernelSet* kernels;
};

// Those that this processor can run, widest first.
std::vector<SimdLevel> simd_levels() {
  std::vector<SimdLevel> levels;
#ifdef __x86_64__
  const std::int64_t supported = hwy::SupportedTargets();
  if ((supported & HWY_AVX3) != 0) levels.push_back({"avx512", &avx512::kernel_set});
  if ((supported & HWY_AVX2) != 0) levels.push_back({"avx2", &avx2::kernel_set});
  if ((supported & HWY_SSE4) != 0) levels.push_back({"sse4", &sse4::kernel_set});
#elif defined(__aarch64__)
  levels.push_back({"neon", &neon::kernel_set});
#endif
  levels.push_back({"portable", &portable::kernel_set});
  return levels;
}

}  // namespace

Options default_options() {
  const SimdLevel widest = simd_levels().front();
  int threads = std::min(omp_get_max_threads(), max_threads);
  // The ranks of one machine share its processors, unless the user says otherwise.
  if (const char* ranks = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
      ranks != nullptr && std::getenv("OMP_NUM_THREADS") == nullptr) {
    const int processors = static_cast<int>(std::thread::hardware_concurrency());
    threads = std::clamp(processors / std::max(std::atoi(ranks), 1), 1, threads);
  }
  return {threads, widest.name, widest.kernels};
}

Options parse_options(std::string_view json) {
  const ProviderOptions given(json, {"threads", "simd"});
  Options options = default_options();
  if (const auto threads = given.whole_number("threads", 1, max_threads)) {
    options.threads = static_cast<int>(*threads);
  }
  const std::vector<SimdLevel> levels = simd_levels();
  std::vector<std::string_view> names(levels.size());
  std::transform(levels.begin(), levels.end(), names.begin(), std::mem_fn(&SimdLevel::name));
  if (const auto chosen = given.choice("simd", names)) {
    options.simd = levels[*chosen].name;
    options.kernels = levels[*chosen].kernels;
  }
  return options;
}

}  // namespace arrayport::cpu
