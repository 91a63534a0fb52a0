// Each piece of an output column stays in the first cache while every weight adds its share.
#include <complex>

#include "arrayport/reference/forms.hpp"
#include "kernels/dispatch.hpp"
#include "primitives/primitives.hpp"

namespace arrayport::cpu {
namespace {

constexpr std::int64_t piece_bytes = 8192;

template <class T>
[[gnu::always_inline]] inline void add_scaled(T* __restrict y, const T* __restrict x, T weight,
                                              std::int64_t count) {
  for (std::int64_t k = 0; k < count; ++k) y[k] += weight * x[k];
}
AP_EVERY_WIDTH void add_share(float* y, const float* x, float weight, std::int64_t count) {
  add_scaled(y, x, weight, count);
}
AP_EVERY_WIDTH void add_share(double* y, const double* x, double weight, std::int64_t count) {
  add_scaled(y, x, weight, count);
}
template <reference::Complex T>
void add_share(T* y, const T* x, T weight, std::int64_t count) {
  add_scaled(y, x, weight, count);
}

// Where the input column starts that a column of weights brings to a column of the output, or -1.
std::int64_t input_column(const sdk::Convolution& sizes, unsigned rank, std::int64_t output,
                          std::int64_t weights) {
  std::int64_t start = 0;
  std::int64_t stride = sizes.input[0];
  for (unsigned axis = 1; axis < rank; ++axis) {
    const std::int64_t coordinate =
        output % sizes.output[axis] + sizes.origin[axis] - weights % sizes.weights[axis];
    if (coordinate < 0 || coordinate >= sizes.input[axis]) return -1;
    start += coordinate * stride;
    stride *= sizes.input[axis];
    output /= sizes.output[axis];
    weights /= sizes.weights[axis];
  }
  return start;
}

template <class T>
void convolve(const Job& job) {
  constexpr std::int64_t piece = piece_bytes / sizeof(T);
  const sdk::Convolution sizes(job.arguments);
  const std::int64_t pieces = divide_up(sizes.output[0], piece);
  const std::int64_t columns = job.length(sdk::Primitive::output) / sizes.output[0];
  const std::int64_t weight_columns = job.length(sdk::Primitive::extra) / sizes.weights[0];
  parallel_for(job.threads, pieces * columns, [&](std::int64_t task) {
    const std::int64_t first = task % pieces * piece;
    const std::int64_t last = std::min(first + piece, sizes.output[0]);
    T* y = job.output<T>() + task / pieces * sizes.output[0];
    std::fill(y + first, y + last, T{0});
    for (std::int64_t column = 0; column < weight_columns; ++column) {
      const std::int64_t start = input_column(sizes, job.arguments.rank, task / pieces, column);
      const T* w = job.data<T>(sdk::Primitive::extra) + column * sizes.weights[0];
      for (std::int64_t k = 0; start >= 0 && k < sizes.weights[0]; ++k) {
        const std::int64_t shift = sizes.origin[0] - k;
        const std::int64_t from = std::max(first, -shift);
        const std::int64_t to = std::min(last, sizes.input[0] - shift);
        if (from < to) add_share(y + from, job.input<T>() + start + from + shift, w[k], to - from);
      }
    }
  });
}

}  // namespace

Task find_convolve(const sdk::Primitive& primitive) {
  return with_element<Task>(primitive.type, []<class T>(T) -> Task {
    if constexpr (reference::Floating<T>) return convolve<T>;
    return nullptr;
  });
}

}  // namespace arrayport::cpu
