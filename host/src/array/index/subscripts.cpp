#include "array/index/subscripts.hpp"

#include <algorithm>
#include <string>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport {
namespace {

// "index (_,7)"
std::string naming(std::size_t subscript_count, Axis axis, std::int64_t value) {
  std::string text = "index (";
  for (Axis k = 0; k < subscript_count; ++k) {
    text += k == axis ? std::to_string(value) : "_";
    text += k + 1 < subscript_count ? "," : ")";
  }
  return text;
}

sdk::Reach ends_of(std::int64_t first, std::int64_t step, Extent count) {
  return sdk::reach("index", first, {&count, 1}, {&step, 1});
}

}  // namespace

Region region_of(const Shape& shape, std::span<const Subscript> subscripts) {
  Region region;
  for (Axis axis = 0; axis < subscripts.size(); ++axis) {
    Extent extent = shape[axis];
    for (Axis rest = axis + 1; axis + 1 == subscripts.size() && rest < shape.rank(); ++rest) {
      extent = sdk::checked_product("index", extent, shape[rest]);
    }
    if (std::holds_alternative<Array>(subscripts[axis])) {
      throw Error(ErrorCode::unsupported, "subscripts that are arrays");
    }
    const auto* slice = std::get_if<Slice>(&subscripts[axis]);
    if (slice == nullptr || slice->count == 0) {
      region.push_back({extent, 0, 1, slice == nullptr ? extent : 0});
      continue;
    }
    if (const auto lowest = ends_of(slice->first, slice->step, slice->count).lowest; lowest < 1) {
      throw Error(ErrorCode::bad_subscript, naming(subscripts.size(), axis, lowest),
                  ": subscripts must be either integers 1 to (2^63)-1 or logicals");
    }
    region.push_back({extent, slice->first - 1, slice->step, slice->count});
  }
  return region;
}

Extent extent_needed(const Run& run) {
  if (run.count == 0) return 0;
  return static_cast<Extent>(ends_of(run.first, run.step, run.count).highest) + 1;
}

void check_inside(const Shape& shape, const Region& region) {
  for (Axis axis = 0; axis < region.size(); ++axis) {
    if (const Extent needed = extent_needed(region[axis]); needed > region[axis].extent) {
      throw Error(ErrorCode::out_of_range,
                  naming(region.size(), axis, static_cast<std::int64_t>(needed)), ": out of bound ",
                  region[axis].extent, " (dimensions are ", shape, ")");
    }
  }
}

}  // namespace arrayport
