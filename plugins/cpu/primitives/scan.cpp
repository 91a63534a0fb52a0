// Scans and recurrences. Each line is taken in order, and threads take different lines.
#include <array>

#include "kernels/fold.hpp"
#include "primitives/primitives.hpp"

namespace arrayport::cpu {
namespace {

constexpr std::int64_t lines_per_band = 512;

// Calls `body(first, lines)` for each band of lines that lie side by side.
template <class Body>
void for_each_band(const Job& job, const Body& body) {
  const std::int64_t inner = job.extent(0);
  const std::int64_t bands = divide_up(inner, lines_per_band);
  parallel_for(job.threads, bands * job.extent(2), [&](std::int64_t k) {
    const std::int64_t line = k % bands * lines_per_band;
    body(k / bands * inner * job.extent(1) + line, std::min(lines_per_band, inner - line));
  });
}

template <class F, class T = typename F::Element, class Total = typename F::Total>
void scan(const Job& job) {
  const std::int64_t inner = job.extent(0);
  const std::int64_t length = job.extent(1);
  for_each_band(job, [&](std::int64_t first, std::int64_t lines) {
    const T* x = job.input<T>() + first;
    T* y = job.output<T>() + first;
    if (inner == 1) {
      Total total = y[0] = x[0];
      for (std::int64_t n = 1; n < length; ++n)
        y[n] = static_cast<T>(total = F::combine(total, Total{x[n]}));
      return;
    }
    std::array<Total, lines_per_band> totals;
    for (std::int64_t k = 0; k < lines; ++k) totals[k] = y[k] = x[k];
    for (std::int64_t at = inner; at < length * inner; at += inner) {
      for (std::int64_t k = 0; k < lines; ++k) {
        y[at + k] = static_cast<T>(totals[k] = F::combine(totals[k], Total{x[at + k]}));
      }
    }
  });
}

template <class T>
void recurrence(const Job& job) {
  const std::int64_t inner = job.extent(0);
  const std::int64_t length = job.extent(1);
  const std::int64_t terms = job.length(sdk::Primitive::extra);
  const T* a = job.data<T>(sdk::Primitive::extra);
  for_each_band(job, [&](std::int64_t first, std::int64_t lines) {
    const T* x = job.input<T>() + first;
    T* y = job.output<T>() + first;
    for (std::int64_t n = 0; n < length; ++n) {
      if (n % 4096 == 0 && job.should_stop()) return;
      for (std::int64_t at = n * inner; at < n * inner + lines; ++at) {
        T value = x[at];
        // The latest output comes last, so that the rest need not wait for it.
        for (std::int64_t k = std::min(terms, n); k > 0; --k) value -= a[k - 1] * y[at - k * inner];
        y[at] = value;
      }
    }
  });
}

}  // namespace

Task find_scan(const sdk::Primitive& primitive) {
  return with_fold<Task>(primitive.mode, primitive.type, []<class F>(F) { return scan<F>; });
}

Task find_recurrence(const sdk::Primitive& primitive) {
  return with_element<Task>(primitive.type, []<class T>(T) -> Task {
    if constexpr (reference::Floating<T>) return recurrence<T>;
    return nullptr;
  });
}

}  // namespace arrayport::cpu
