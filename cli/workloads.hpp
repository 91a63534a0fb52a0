// The programs of benchmarks/workloads/fusion, through the C++ API.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "arrayport/array.hpp"

namespace arrayport::cli {

using Arrays = std::vector<Array>;

struct Workload {
  const char* name;
  // `scale` multiplies the number of elements.
  Arrays (*inputs)(const Runtime& runtime, double scale);
  Array (*run)(const Arrays& inputs);
};

std::span<const Workload> workloads();

}  // namespace arrayport::cli
