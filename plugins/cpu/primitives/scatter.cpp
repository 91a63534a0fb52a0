#include "kernels/fold.hpp"
#include "primitives/primitives.hpp"

namespace arrayport::cpu {
namespace {

// Only distinct indices can be shared among threads.
template <class T, class Combine>
void scatter(const Job& job, const Combine& combine) {
  const T* input = job.input<T>();
  T* output = job.output<T>();
  const auto* indices = job.data<std::uint64_t>(sdk::Primitive::extra);  // a negative one is huge
  const auto room = static_cast<std::uint64_t>(job.length(sdk::Primitive::output));
  const std::int64_t count = job.extent(0);
  const int pieces = job.primitive.mode == AP_SCATTER_DISTINCT ? job.threads : 1;
  parallel_for(pieces, pieces, [=](std::int64_t piece) {
    for (std::int64_t k = count * piece / pieces, end = count * (piece + 1) / pieces; k < end;
         ++k) {
      if (indices[k] < room) output[indices[k]] = combine(output[indices[k]], input[k]);
    }
  });
}

template <class T>
void replace(const Job& job) {
  scatter<T>(job, [](const T& /*old*/, T value) { return value; });
}

template <class F, class T = typename F::Element>
void accumulate(const Job& job) {
  scatter<T>(job, [](T total, T value) { return F::combine(total, value); });
}

}  // namespace

Task find_scatter(const sdk::Primitive& primitive) {
  if (sdk::is_fold(primitive.mode)) {
    return with_fold<Task>(primitive.mode, primitive.type,
                           []<class F>(F) { return accumulate<F>; });
  }
  return with_element<Task>(primitive.type, []<class T>(T) { return replace<T>; });
}

}  // namespace arrayport::cpu
