#pragma once

#include <string_view>

#include "kernels/kernel_set.hpp"

namespace arrayport::cpu {

struct Options {
  int threads;
  std::string_view simd;
  const KernelSet* kernels;
};

// As many threads as OpenMP would use, and the widest instruction set that the processor has.
Options default_options();

// The defaults, changed by the JSON object {"threads": n, "simd": name}.
Options parse_options(std::string_view json);

}  // namespace arrayport::cpu
