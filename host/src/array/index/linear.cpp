// Between subscripts along each axis and linear ones.
#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "array/index/subscripts.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/index.hpp"
#include "arrayport/sdk/checked_size.hpp"

namespace arrayport {
namespace {

Array checked_from_zero(std::string_view operation, const Array& subscripts, Extent extent) {
  if (const Extent highest = subscript_bound(subscripts, extent); highest > extent) {
    throw Error(ErrorCode::out_of_range, operation, ": index out of range; value ", highest,
                " out of bound ", extent);
  }
  return cast(subscripts, ElementType::f64) - 1;
}

}  // namespace

Array linear_subscripts(std::span<const Extent> extents, std::span<const Array> subscripts) {
  sdk::check_length_at_least("sub2ind: subscripts", 1, subscripts.size());
  sdk::check_length_equal("sub2ind: subscripts", extents.size(), subscripts.size());
  Array linear = constant(subscripts[0].runtime(), 1.0);
  for (Axis axis = 0; axis < extents.size(); ++axis) {
    if (subscripts[axis].shape() != subscripts[0].shape()) {
      throw Error(ErrorCode::invalid, "sub2ind: all subscripts must be of the same size, not ",
                  subscripts[0].shape(), " and ", subscripts[axis].shape());
    }
    const auto stride = static_cast<double>(sdk::element_count(extents.first(axis)));
    linear = linear + stride * checked_from_zero("sub2ind", subscripts[axis], extents[axis]);
  }
  return linear;
}

std::vector<Array> axis_subscripts(std::span<const Extent> extents, const Array& linear) {
  Array rest = checked_from_zero("ind2sub", linear, sdk::element_count(extents));
  std::vector<Array> subscripts;
  for (const Extent extent : extents) {
    const Array next = floor(rest / static_cast<double>(extent));
    subscripts.push_back(rest - next * static_cast<double>(extent) + 1);
    rest = next;
  }
  return subscripts;
}

}  // namespace arrayport
