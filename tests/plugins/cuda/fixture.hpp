#pragma once

#include <vector>

#include "arrayport/arrayport.hpp"

namespace arrayport {

inline Config cuda_config(std::uint32_t device = 0) {
  Config config = load_config();
  config.providers = {{"cuda", {device}}};
  return config;
}

inline Runtime on_cuda(std::uint32_t device = 0) { return Runtime(cuda_config(device)); }

inline Array sevens(const Runtime& runtime, Extent rows = 1000, Extent columns = 1) {
  const std::vector<double> values(rows * columns, 7);
  return upload<double>(runtime, {rows, columns}, values);
}

}  // namespace arrayport
