#include "plan/box.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport::plan {

Box::Box(Extents extents, std::size_t reduced_rank)
    : extents_(std::move(extents)), reduced_rank_(reduced_rank) {
  if (extents_.empty()) extents_.push_back(1);
  add({});
}

Extent Box::points() const { return sdk::element_count(span_of(extents_)); }

AccessId Box::add(Access access) {
  access.strides.resize(extents_.size(), 0);
  const auto found = std::ranges::find(accesses_, access);
  const auto id = static_cast<AccessId>(found - accesses_.begin());
  if (found == accesses_.end()) accesses_.push_back(std::move(access));
  return id;
}

template <class Change>
void Box::change(const Change& how) {
  how.apply(extents_);
  for (Access& access : accesses_) how.apply(access);
}

std::optional<AccessId> Box::through(AccessId access, const Strided& map) {
  for (;;) {
    auto step = compose(extents_, accesses_[access], map);
    if (auto* result = std::get_if<Access>(&step)) return add(std::move(*result));
    const auto* split = std::get_if<Split>(&step);
    if (split == nullptr) return std::nullopt;
    if (split->axis < reduced_rank_) {
      // Surplus axes are run one point at a time, which reduced ones cannot be.
      if (reduced_rank_ + 1 == AP_MAX_RANK) return std::nullopt;
      ++reduced_rank_;
    }
    change(*split);
  }
}

bool Box::crosses(AccessId access, std::int64_t seam) const {
  const auto [lowest, highest] = sdk::reach("concatenate", accesses_[access].offset,
                                            span_of(extents_), span_of(accesses_[access].strides));
  return lowest < seam && seam <= highest;
}

std::optional<std::pair<Narrowing, Narrowing>> Box::halves(AccessId access,
                                                           std::int64_t seam) const {
  const auto& [offset, strides] = accesses_[access];
  const auto moves = [](std::int64_t stride) { return stride != 0; };
  const auto stride = std::ranges::find_if(strides, moves);
  const auto axis = static_cast<std::size_t>(stride - strides.begin());
  if (axis < reduced_rank_ || std::any_of(stride + 1, strides.end(), moves)) return std::nullopt;
  const std::int64_t to_last_before = *stride > 0 ? seam - 1 - offset : seam - offset;
  const auto before = static_cast<Extent>(to_last_before / *stride + 1);
  return std::pair{Narrowing{axis, 0, before}, Narrowing{axis, before, extents_[axis] - before}};
}

// The accesses must be evenly spaced copies of one, so that they make one more axis. The axes, in
// the order of their strides, must then be those of a packed array.
bool Box::is_tiled_by(std::span<const AccessId> accesses, Extent count) const {
  if (points() * accesses.size() != count) return false;
  const Strides& strides = accesses_[accesses.front()].strides;
  std::vector<std::int64_t> offsets;
  for (const AccessId access : accesses) {
    if (accesses_[access].strides != strides) return false;
    offsets.push_back(accesses_[access].offset);
  }
  std::ranges::sort(offsets);
  const std::int64_t gap = offsets.size() > 1 ? offsets[1] - offsets[0] : 0;
  if (std::ranges::adjacent_find(offsets, [gap](auto a, auto b) { return b - a != gap; }) !=
      offsets.end()) {
    return false;
  }

  std::vector<std::pair<Extent, Extent>> axes{{gap, offsets.size()}};
  for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
    axes.emplace_back(std::abs(strides[axis]), extents_[axis]);
  }
  std::ranges::sort(axes);
  Extent packed = 1;
  for (const auto& [stride, extent] : axes) {
    if (extent > 1 && stride != std::exchange(packed, packed * extent)) return false;
  }
  return true;
}

}  // namespace arrayport::plan
