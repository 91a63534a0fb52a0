#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <span>
#include <vector>

#include "arrayport/provider.h"

namespace arrayport {

using Extent = std::uint64_t;
using Axis = std::size_t;  // counted from 0

// Column-major extents. As in Octave, the rank is at least 2 and trailing ones do not count.
class AP_EXPORT Shape {
 public:
  Shape() = default;  // 1x1
  // These throw `too_large` if the element count overflows.
  explicit Shape(std::span<const Extent> extents);
  Shape(std::initializer_list<Extent> extents)
      : Shape(std::span<const Extent>(extents.begin(), extents.size())) {}

  std::size_t rank() const { return rank_; }
  Extent count() const { return count_; }
  std::span<const Extent> extents() const { return {many_ ? many_->data() : few_.data(), rank_}; }
  // 1 past the rank.
  Extent operator[](Axis axis) const { return axis < rank_ ? extents()[axis] : 1; }

  // Octave's usual default axis: the first that is not 1 long.
  Axis first_non_singleton() const;

  Shape with_extent(Axis axis, Extent extent) const;

  friend bool operator==(const Shape& a, const Shape& b) {
    return a.rank_ == b.rank_ && (a.many_ ? *a.many_ == *b.many_ : a.few_ == b.few_);
  }

 private:
  std::array<Extent, 4> few_{1, 1, 1, 1};  // spares the usual ranks an allocation
  std::shared_ptr<const std::vector<Extent>> many_;
  std::size_t rank_ = 2;
  Extent count_ = 1;
};

// Prints "3x4".
AP_EXPORT std::ostream& operator<<(std::ostream& out, const Shape& shape);

}  // namespace arrayport
