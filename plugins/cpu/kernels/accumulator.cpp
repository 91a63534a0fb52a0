#include "kernels/accumulator.hpp"

#include <algorithm>

#include "kernels/fold.hpp"

namespace arrayport::cpu {
namespace {

template <class F, class Total = typename F::Total>
void start(void* totals, std::int64_t count) {
  std::fill_n(static_cast<Total*>(totals), count, Total{F::identity()});
}

template <class F, class Total = typename F::Total>
void merge(void* totals, const void* later, std::int64_t count) {
  auto* into = static_cast<Total*>(totals);
  const auto* from = static_cast<const Total*>(later);
  for (std::int64_t k = 0; k < count; ++k) into[k] = F::combine(into[k], from[k]);
}

template <class T, class Total>
void finish(void* target, std::int64_t stride, const void* totals, std::int64_t count) {
  auto* into = static_cast<T*>(target);
  const auto* from = static_cast<const Total*>(totals);
  for (std::int64_t k = 0; k < count; ++k) into[k * stride] = static_cast<T>(from[k]);
}

}  // namespace

Accumulator find_accumulator(unsigned opcode, ElementType type) {
  return with_fold<Accumulator>(opcode, type, []<class F>(F) {
    using Total = typename F::Total;
    return Accumulator{sizeof(Total), start<F>, merge<F>, finish<typename F::Element, Total>};
  });
}

}  // namespace arrayport::cpu
