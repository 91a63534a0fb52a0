#include "plan/box.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport::plan {

Box::Box(Extents extents, std::size_t reduced_rank)
    : extents_(std::move(extents)), reduced_rank_(reduced_rank) {
  if (extents_.empty()) extents_.push_back(1);
  add(Access{});
}

Extent Box::points() const { return sdk::element_count(span_of(extents_)); }

AccessId Box::add(Entry entry) {
  entry.access.strides.resize(extents_.size(), 0);
  const auto found = std::ranges::find(accesses_, entry);
  const auto id = static_cast<AccessId>(found - accesses_.begin());
  if (found == accesses_.end()) accesses_.push_back(std::move(entry));
  return id;
}

bool Box::has_partial_access() const {
  return std::ranges::any_of(accesses_, [](const Entry& entry) { return !entry.window.empty(); });
}

AccessId Box::within(AccessId access, const Narrowing& part) {
  Entry entry = accesses_[access];
  while (entry.window.size() < extents_.size())
    entry.window.push_back({0, extents_[entry.window.size()]});
  entry.window[part.axis] = {entry.window[part.axis].first + part.first, part.count};
  return add(std::move(entry));
}

Strided Box::in_window(AccessId access) const {
  const auto& [whole, window] = accesses_[access];
  Strided part{extents_, whole};
  for (std::size_t axis = 0; axis < window.size(); ++axis) {
    part.extents[axis] = window[axis].count;
    part.access.offset += static_cast<std::int64_t>(window[axis].first) * whole.strides[axis];
  }
  return part;
}

sdk::Reach Box::reach(AccessId access) const {
  const Strided part = in_window(access);
  return sdk::reach("access", part.access.offset, span_of(part.extents),
                    span_of(part.access.strides));
}

std::optional<AccessId> Box::through(AccessId access, const Strided& map) {
  for (;;) {
    const Strided part = in_window(access);
    auto step = compose(part.extents, part.access, map);
    if (auto* result = std::get_if<Access>(&step)) {
      Entry entry{std::move(*result), accesses_[access].window};
      for (std::size_t axis = 0; axis < entry.window.size(); ++axis) {
        entry.access.offset -=
            static_cast<std::int64_t>(entry.window[axis].first) * entry.access.strides[axis];
      }
      return add(std::move(entry));
    }
    const auto* needed = std::get_if<Split>(&step);
    if (needed == nullptr || !split(*needed)) return std::nullopt;
  }
}

bool Box::split(const Split& split) {
  const auto keeps_window_whole = [&](const Entry& entry) {
    return entry.window.empty() || (entry.window[split.axis].first % split.inner == 0 &&
                                    entry.window[split.axis].count % split.inner == 0);
  };
  // Surplus axes are run one point at a time, which reduced ones cannot be.
  const bool is_reduced = split.axis < reduced_rank_;
  if ((is_reduced && reduced_rank_ + 1 == AP_MAX_RANK) || extents_[split.axis] % split.inner != 0 ||
      !std::ranges::all_of(accesses_, keeps_window_whole)) {
    return false;
  }
  if (is_reduced) ++reduced_rank_;
  split.apply(extents_);
  for (auto& [access, window] : accesses_) {
    split.apply(access);
    if (window.empty()) continue;
    Span& outer = window[split.axis];
    outer = {outer.first / split.inner, outer.count / split.inner};
    window.insert(window.begin() + static_cast<std::ptrdiff_t>(split.axis), {0, split.inner});
  }
  return true;
}

void Box::narrow(const Narrowing& narrowing) {
  narrowing.apply(extents_);
  for (Entry& entry : accesses_) narrowing.apply(entry.access);
}

bool Box::crosses(AccessId access, std::int64_t seam) const {
  const auto [lowest, highest] = reach(access);
  return lowest < seam && seam <= highest;
}

std::optional<Box::Halves> Box::halves(AccessId access, std::int64_t seam) const {
  const Strided part = in_window(access);
  std::optional<std::size_t> moving;
  for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
    if (part.access.strides[axis] == 0 || part.extents[axis] == 1) continue;
    if (std::exchange(moving, axis)) return std::nullopt;
  }
  const std::size_t axis = moving.value();
  const std::int64_t stride = part.access.strides[axis];
  const std::int64_t to_last_of_first = seam - (stride > 0 ? 1 : 0) - part.access.offset;
  const Narrowing first{axis, 0, static_cast<Extent>(to_last_of_first / stride + 1)};
  const Narrowing second{axis, first.count, part.extents[axis] - first.count};
  return stride > 0 ? Halves{first, second} : Halves{second, first};
}

// The accesses must be evenly spaced copies of one, so that they make one more axis. The axes, in
// the order of their strides, must then be those of a packed array.
bool Box::is_tiled_by(std::span<const AccessId> accesses, Extent count) const {
  if (points() * accesses.size() != count) return false;
  const Strides& strides = (*this)[accesses.front()].strides;
  std::vector<std::int64_t> offsets;
  for (const AccessId access : accesses) {
    if (is_partial(access) || (*this)[access].strides != strides) return false;
    offsets.push_back((*this)[access].offset);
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
