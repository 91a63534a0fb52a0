// What subscripts mean against a shape.
#pragma once

#include <span>

#include "array/region.hpp"
#include "arrayport/index.hpp"

namespace arrayport {

// The region that colons and slices pick from `shape`, whose last axes count as one if there are
// fewer subscripts than axes. It may pass the end. Throws `bad_subscript` for one below 1.
Region region_of(const Shape& shape, std::span<const Subscript> subscripts);

// The least extent that holds a run.
Extent extent_needed(const Run& run);

// Throws `out_of_range` if the region passes the end of `shape`.
void check_inside(const Shape& shape, const Region& region);

}  // namespace arrayport
