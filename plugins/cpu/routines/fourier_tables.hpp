#pragma once

#include <cstdint>
#include <vector>

#include "kernels/fourier.hpp"

namespace arrayport::cpu {

// Whether lines of this length are short enough for a cache, with no prime factor too large.
bool has_fourier_plan(std::int64_t length);

// Owns a plan for such a length.
template <class T>
class FourierTables {
 public:
  FourierTables(std::int64_t length, bool is_inverse);
  FourierTables(const FourierTables&) = delete;
  FourierTables& operator=(const FourierTables&) = delete;

  FourierPlan<T> plan() const;

 private:
  std::vector<typename FourierPlan<T>::Stage> stages_;
  std::vector<std::vector<T>> factors_;  // what the stages point to
  std::vector<std::int32_t> places_;
  std::vector<T> half_twiddles_;
};

}  // namespace arrayport::cpu
