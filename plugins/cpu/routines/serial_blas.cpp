#include "routines/serial_blas.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string_view>

// NOLINTBEGIN(readability-redundant-declaration): another BLAS's header has none of them.
extern "C" [[gnu::weak]] int openblas_get_num_threads();
extern "C" [[gnu::weak]] void openblas_set_num_threads(int threads);
extern "C" [[gnu::weak]] char* openblas_get_config();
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

int blas_callers(int threads) {
  static const int most = [] {
    constexpr std::string_view key = "MAX_THREADS=";
    const char* found =
        openblas_get_config != nullptr ? std::strstr(openblas_get_config(), key.data()) : nullptr;
    return found != nullptr ? std::atoi(found + key.size()) : INT_MAX;
  }();
  return std::min(threads, most);
}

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
