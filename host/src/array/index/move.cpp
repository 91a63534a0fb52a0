// Rearrangements that copy a few regions.
#include <algorithm>
#include <vector>

#include "array/nodes.hpp"
#include "array/operation.hpp"
#include "array/region.hpp"
#include "arrayport/index.hpp"

namespace arrayport {

Array resize(const Array& x, const Shape& shape) {
  const Settled settled(x);
  Region source = corner_of(x.shape(), shape);
  for (Run& run : source) run.count = std::min(run.count, run.extent);
  const Array kept = view(x, shape_of(source), map_of(source));
  if (kept.count() == shape.count())
    return view(kept, shape, graph::Strided::contiguous(shape.count()));
  if (kept.count() == 0) return filled(x, type_of(x), 0, shape);

  Assembly result(x, type_of(x), shape);
  const Region corner = corner_of(shape, kept.shape());
  result.write(corner, kept);
  for (const Region& slab : complement_of(corner)) result.write(slab, filled(x, type_of(x), 0));
  return std::move(result).finish();
}

Array circshift(const Array& x, std::span<const std::int64_t> shifts) {
  const Settled settled(x);
  struct Move {
    Region from;
    Region to;
  };
  std::vector<Move> moves{{corner_of(x.shape(), x.shape()), corner_of(x.shape(), x.shape())}};
  for (Axis axis = 0; axis < std::min(shifts.size(), x.shape().rank()) && x.count() > 0; ++axis) {
    const auto extent = static_cast<std::int64_t>(x.extent(axis));
    const std::int64_t shift = (shifts[axis] % extent + extent) % extent;
    for (std::size_t k = 0, count = shift == 0 ? 0 : moves.size(); k < count; ++k) {
      Move wrapped = moves[k];
      wrapped.from[axis].first = extent - shift;
      wrapped.from[axis].count = wrapped.to[axis].count = shift;
      moves[k].to[axis].first = shift;
      moves[k].from[axis].count = moves[k].to[axis].count = extent - shift;
      moves.push_back(std::move(wrapped));
    }
  }
  if (moves.size() == 1) return unchanged(x);

  Assembly result(x, type_of(x), x.shape());
  for (const auto& [from, to] : moves) result.write(to, view(x, shape_of(from), map_of(from)));
  return std::move(result).finish();
}

}  // namespace arrayport
