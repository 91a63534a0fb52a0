#include <utility>

#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "arrayport/sdk/checked_size.hpp"
#include "arrayport/view.hpp"

namespace arrayport {

Array as_strided(const Array& x, std::span<const Extent> extents,
                 std::span<const std::int64_t> strides, std::int64_t offset) {
  const Shape shape(extents);
  sdk::check_reach("view", offset, extents, strides, x.count());
  Strided map{{}, {offset, {}}};
  for (Axis axis = 0; axis < extents.size() && shape.count() > 0; ++axis) {
    map.add_axis(extents[axis], strides[axis]);
  }
  const CheckedScope scope(x);
  const Array result = view(x, shape, std::move(map));
  return node_of(x).facts.may_narrow ? result : kept_complex(result);
}

}  // namespace arrayport
