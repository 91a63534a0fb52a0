#include "routines/serial_blas.hpp"

#include <mutex>

// NOLINTBEGIN(readability-redundant-declaration): another BLAS's header has neither.
extern "C" [[gnu::weak]] int openblas_get_num_threads();
extern "C" [[gnu::weak]] void openblas_set_num_threads(int threads);
// NOLINTEND(readability-redundant-declaration)

namespace arrayport::cpu {
namespace {

// The library has one setting for the whole process.
struct BlasThreads {
  std::mutex mutex;
  int holders = 0;
  int before = 1;
} blas_threads;

}  // namespace

bool SerialBlas::is_possible() {
  return openblas_get_num_threads != nullptr && openblas_set_num_threads != nullptr;
}

SerialBlas::SerialBlas() {
  const std::lock_guard lock(blas_threads.mutex);
  if (blas_threads.holders++ > 0) return;
  blas_threads.before = openblas_get_num_threads();
  openblas_set_num_threads(1);
}

SerialBlas::~SerialBlas() {
  const std::lock_guard lock(blas_threads.mutex);
  if (--blas_threads.holders == 0) openblas_set_num_threads(blas_threads.before);
}

}  // namespace arrayport::cpu
