#include "arrayport/shape.hpp"

#include <ostream>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport {

Shape::Shape(std::span<const Extent> extents) : count_(sdk::element_count(extents)) {
  while (!extents.empty() && extents.back() == 1) extents = extents.first(extents.size() - 1);
  if (count_ == 0) {
    for (const Extent extent : extents) sdk::checked_narrow<std::int64_t>("extent", extent);
  }
  rank_ = std::max<std::size_t>(extents.size(), 2);
  if (rank_ <= few_.size()) {
    std::copy(extents.begin(), extents.end(), few_.begin());
  } else {
    many_ = std::make_shared<const std::vector<Extent>>(extents.begin(), extents.end());
  }
}

Axis Shape::first_non_singleton() const {
  for (Axis axis = 0; axis < rank_; ++axis) {
    if ((*this)[axis] != 1) return axis;
  }
  return 0;
}

Shape Shape::with_extent(Axis axis, Extent extent) const {
  if ((*this)[axis] == extent) return *this;
  if (!many_ && axis < few_.size()) {
    auto changed = few_;
    changed.at(axis) = extent;
    return Shape(changed);
  }
  std::vector<Extent> changed(extents().begin(), extents().end());
  changed.resize(std::max(rank_, axis + 1), 1);
  changed[axis] = extent;
  return Shape(changed);
}

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  for (Axis axis = 0; axis < shape.rank(); ++axis) out << (axis > 0 ? "x" : "") << shape[axis];
  return out;
}

}  // namespace arrayport
