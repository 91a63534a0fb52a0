#include <numeric>
#include <vector>

#include "kernels/dispatch.hpp"
#include "primitives/primitives.hpp"

namespace arrayport::cpu {
namespace {

constexpr std::int64_t chunk = 32 * 1024;

template <class T, class Source>
void compress(const Job& job, const Source& source) {
  const auto* mask = job.data<std::uint8_t>(sdk::Primitive::extra);
  const std::int64_t count = job.extent(0);
  const std::int64_t chunks = divide_up(count, chunk);
  std::vector<std::int64_t> starts(chunks + 1);
  parallel_for(job.threads, chunks, [&](std::int64_t k) {
    std::uint16_t trues = 0;
    for (std::int64_t at = k * chunk, end = std::min(at + chunk, count); at < end; ++at)
      trues += mask[at];
    starts[k + 1] = trues;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  T* output = job.output<T>();
  parallel_for(job.threads, chunks, [&](std::int64_t k) {
    const std::int64_t end = std::min(starts[k + 1], job.length(sdk::Primitive::output));
    // With no branch to mispredict: what is not kept is written over.
    for (std::int64_t at = k * chunk, next = starts[k]; next < end; next += mask[at++]) {
      output[next] = source(at);
    }
  });
}

template <class T>
void compress_values(const Job& job) {
  compress<T>(job, [input = job.input<T>()](std::int64_t at) { return input[at]; });
}

void compress_positions(const Job& job) {
  compress<std::int64_t>(job, [](std::int64_t at) { return at; });
}

}  // namespace

Task find_compress(const sdk::Primitive& primitive) {
  if (primitive.has(AP_COMPRESS_POSITIONS)) return compress_positions;
  return with_element<Task>(primitive.type, []<class T>(T) { return compress_values<T>; });
}

}  // namespace arrayport::cpu
