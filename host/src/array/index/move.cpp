// Rearrangements that copy a few regions.
#include <algorithm>
#include <array>

#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "array/layout/region.hpp"
#include "arrayport/index.hpp"
#include "arrayport/view.hpp"

namespace arrayport {

Array resize(const Array& x, const Shape& shape) {
  const CheckedScope scope(x);
  Region source = corner_of(x.shape(), shape);
  for (Run& run : source) run.count = std::min(run.count, run.extent);
  const Array kept = view(x, shape_of(source), map_of(source));
  if (kept.count() == shape.count()) return view(kept, shape, Strided::contiguous(shape.count()));
  if (kept.count() == 0) return filled(x, type_of(x), 0, shape);

  Assembly result(x, type_of(x), shape);
  const Region corner = corner_of(shape, kept.shape());
  result.write(corner, kept);
  for (const Region& slab : complement_of(corner)) result.write(slab, filled(x, type_of(x), 0));
  return std::move(result).finish();
}

Array circshift(const Array& x, std::span<const std::int64_t> shifts) {
  const CheckedScope scope(x);
  const Shape& shape = x.shape();
  Array shifted = unchanged(x);
  for (Axis axis = 0; axis < std::min(shifts.size(), shape.rank()) && x.count() > 0; ++axis) {
    const auto extent = static_cast<std::int64_t>(shape[axis]);
    const auto wrapped = static_cast<Extent>((shifts[axis] % extent + extent) % extent);
    if (wrapped == 0) continue;
    const Extent rest = shape[axis] - wrapped;
    shifted = concatenate(
        std::array{part_along(shifted, axis, rest, wrapped), part_along(shifted, axis, 0, rest)},
        axis);
  }
  return shifted;
}

}  // namespace arrayport
