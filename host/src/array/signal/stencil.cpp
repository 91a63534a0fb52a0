#include "array/signal/stencil.hpp"

#include <algorithm>
#include <vector>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "array/layout/region.hpp"
#include "array/reductions/reduction.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

constexpr Extent max_stencil_weights = 49;
constexpr Extent max_stencil_terms = 9;  // with more, the primitive is faster
// Each side of the rim is a call and a piece, and strides across memory.
constexpr std::size_t rim_launches = 128;

struct Term {
  Extent position;  // among the weights
  double weight;
};

template <class T>
std::vector<Term> terms_of(const Array& weights, unsigned mode) {
  std::vector<T> values(weights.count());
  const auto [data, offset] = place_of(weights);
  data.peek(static_cast<std::uint64_t>(offset) * sizeof(T),
            std::as_writable_bytes(std::span(values)));
  std::vector<Term> terms;
  for (Extent k = 0; k < values.size(); ++k) {
    if (mode != AP_CONVOLVE_SKIPS_ZEROS || values[k] != 0) terms.push_back({k, values[k]});
  }
  return terms;
}

// The primitive gives each output to one work-item.
bool leaves_a_gpu_idle(const Array& weights, const Shape& outputs) {
  constexpr Extent many_weights = 1024;
  constexpr Extent few_outputs = 16384;
  return weights.count() >= many_weights && outputs.count() > 0 && outputs.count() <= few_outputs &&
         !graph_of(weights).devices.selected().context.computes_in_host_memory();
}

struct Stencil {
  // The outputs along an axis to which every weight brings an element. There may be none.
  Run core_along(Axis axis) const {
    const Extent first = std::max(weights.extent(axis) - 1, origin[axis]) - origin[axis];
    const Extent end =
        std::min(shape[axis], x.extent(axis) - std::min(x.extent(axis), origin[axis]));
    return {shape[axis], static_cast<std::int64_t>(first), 1, end - std::min(first, end)};
  }

  // The outputs of `region`, which lies in the core along the axes from `axes` on.
  Array outputs(Region region, Axis axes) const {
    if (axes == 0) return sum_of_views(region);
    const Axis axis = axes - 1;
    const Run core = core_along(axis);
    const Extent end = core.first + core.count;
    const auto along = [&](Extent first, Extent count) {
      region[axis] = {shape[axis], static_cast<std::int64_t>(first), 1, count};
      return region;
    };
    std::vector<Array> pieces;
    if (core.first > 0) pieces.push_back(launched(along(0, core.first)));
    pieces.push_back(outputs(along(core.first, core.count), axis));
    if (end < shape[axis]) pieces.push_back(launched(along(end, shape[axis] - end)));
    return side_by_side(pieces, axis);
  }

  Array launched(const Region& region) const {
    Extents start;
    for (Axis axis = 0; axis < origin.size(); ++axis) {
      start.push_back(origin[axis] + region[axis].first);
    }
    return convolve(x, weights, shape_of(region), span_of(start), mode);
  }

  // In the order that the primitive adds them in.
  Array sum_of_views(const Region& region) const {
    Array sum = filled(x, type_of(x), 0);
    for (const Term& term : terms) {
      Region source = region;
      for (Extent axis = 0, rest = term.position; axis < origin.size();
           rest /= weights.extent(axis++)) {
        source[axis].extent = x.extent(axis);
        source[axis].first += static_cast<std::int64_t>(origin[axis] - rest % weights.extent(axis));
      }
      const Array shifted = view(x, shape_of(source), map_of(source));
      sum = apply(Op::add, sum, apply(Op::multiply, shifted, term.weight));
    }
    return stretch(sum, shape_of(region));
  }

  // All the outputs, which must lie in the core, as a reduction over the weights.
  Array sums_over_weights() const {
    Strided windows;
    Strided outputs;
    std::int64_t stride = 1;
    for (Axis axis = 0; axis < origin.size(); ++axis) {
      windows.access.offset += static_cast<std::int64_t>(origin[axis]) * stride;
      windows.add_axis(weights.extent(axis), -stride);
      outputs.add_axis(shape[axis], stride);
      stride *= static_cast<std::int64_t>(x.extent(axis));
    }
    for (Axis axis = 0; axis < outputs.extents.size(); ++axis) {
      windows.add_axis(outputs.extents[axis], outputs.access.strides[axis]);
    }
    const Array column = flatten(weights);
    Array products =
        apply(Op::multiply, view(x, {weights.count(), shape.count()}, std::move(windows)), column);
    if (mode == AP_CONVOLVE_SKIPS_ZEROS)
      products = choose(apply(Op::equal, column, 0), filled(x, type_of(x), 0), products);
    return reshape(Reduction(products, 0).reduce(AP_OP_FOLD_SUM, products, 0), shape);
  }

  const Array& x;
  const Array& weights;
  const Shape& shape;
  std::span<const Extent> origin;
  unsigned mode;
  std::vector<Term> terms{};
};

}  // namespace

Array convolve_lazily(const Array& x, const Array& weights, const Shape& shape,
                      std::span<const Extent> origin, unsigned mode) {
  Stencil stencil{x, weights, shape, origin, mode};
  Region whole;
  Extent core_count = 1;
  for (Axis axis = 0; axis < origin.size(); ++axis) {
    whole.push_back({shape[axis], 0, 1, shape[axis]});
    core_count *= stencil.core_along(axis).count;
  }
  if (core_count == shape.count() && leaves_a_gpu_idle(weights, shape))
    return stencil.sums_over_weights();
  if (is_complex(x) || !repays_pieces(x, core_count * size_of(type_of(x)), rim_launches) ||
      weights.count() > max_stencil_weights) {
    return stencil.launched(whole);
  }
  stencil.terms = type_of(weights) == ElementType::f32 ? terms_of<float>(weights, mode)
                                                       : terms_of<double>(weights, mode);
  if (stencil.terms.size() > max_stencil_terms) return stencil.launched(whole);
  place_of(x);
  return stencil.outputs(whole, origin.size());
}

}  // namespace arrayport
