#include "kernels/fold.hpp"
#include "primitives/primitives.hpp"

namespace arrayport::cpu {
namespace {

constexpr std::int64_t private_bin_bytes = 16 * 1024;  // they stay in the first cache

std::int64_t chunks_for(std::int64_t points) {
  constexpr std::int64_t points_per_chunk = 32 * 1024;
  constexpr std::int64_t most = 64;
  return std::min(points / points_per_chunk, most);
}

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

// Each chunk of the input has bins of its own, and those are merged in order. The chunks depend on
// the sizes alone, so the result does not depend on the number of threads.
template <class F, class T = typename F::Element>
void accumulate_in_private_bins(const Job& job, std::int64_t chunks) {
  const T* input = job.input<T>();
  const auto* indices = job.data<std::uint64_t>(sdk::Primitive::extra);
  const auto room = static_cast<std::uint64_t>(job.length(sdk::Primitive::output));
  const std::int64_t count = job.extent(0);
  const auto bins_of = [&](std::int64_t chunk) {
    return reinterpret_cast<T*>(job.workspace + chunk * private_bin_bytes);
  };
  parallel_for(job.threads, chunks, [=](std::int64_t chunk) {
    T* const bins = bins_of(chunk);
    // Adding -0 changes nothing, not even the sign of a zero.
    const bool sums_floats = F::opcode == AP_OP_FOLD_SUM && reference::Floating<T>;
    std::fill_n(bins, room, sums_floats ? static_cast<T>(-F::identity()) : F::identity());
    for (std::int64_t k = count * chunk / chunks, end = count * (chunk + 1) / chunks; k < end;
         ++k) {
      if (indices[k] < room) bins[indices[k]] = F::combine(bins[indices[k]], input[k]);
    }
  });
  T* output = job.output<T>();
  for (std::int64_t chunk = 0; chunk < chunks; ++chunk) {
    std::transform(output, output + room, bins_of(chunk), output, F::template combine<T>);
  }
}

template <class F, class T = typename F::Element>
void accumulate(const Job& job) {
  const std::int64_t chunks = chunks_for(job.extent(0));
  const auto bytes = job.length(sdk::Primitive::output) * static_cast<std::int64_t>(sizeof(T));
  if (job.workspace != nullptr && chunks > 1 && bytes <= private_bin_bytes) {
    return accumulate_in_private_bins<F>(job, chunks);
  }
  scatter<T>(job, [](T total, T value) { return F::combine(total, value); });
}

}  // namespace

std::uint64_t scatter_workspace_bytes(const sdk::Primitive& primitive) {
  const bool may_regroup =
      sdk::is_fold(primitive.mode) && !sdk::is_ordered(primitive.mode, primitive.type);
  return may_regroup ? chunks_for(static_cast<std::int64_t>(primitive.capacity)) * private_bin_bytes
                     : 0;
}

Task find_scatter(const sdk::Primitive& primitive) {
  if (sdk::is_fold(primitive.mode)) {
    return with_fold<Task>(primitive.mode, primitive.type,
                           []<class F>(F) { return accumulate<F>; });
  }
  return with_element<Task>(primitive.type, []<class T>(T) { return replace<T>; });
}

}  // namespace arrayport::cpu
