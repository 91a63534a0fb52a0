#include "program/schedule.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace arrayport::cpu {
namespace {

using sdk::Role;

constexpr std::int64_t patch_cost = 64 * 1024;  // a few microseconds, in a bytecode's units
constexpr std::int64_t reduced_patch_points = 8192;
constexpr std::int64_t max_lane_totals = 2048;
constexpr std::int64_t max_cached_lane_totals = 256;
constexpr std::int64_t max_chunks = 256;
constexpr std::int64_t staged_lanes = 256;
constexpr std::int64_t staged_rows = 64;
constexpr std::int64_t min_staged_points = 1024;

bool walks_memory(Role role) { return role == Role::load || role == Role::store; }
bool is_scattered(std::int64_t stride) { return stride != 0 && stride != 1; }

// The price of one point if tiles run along an axis: short tiles are dear, and so are operands
// whose lanes are not next to each other.
double price_of_lanes(const Bytecode& bytecode, const ap_arguments& arguments, unsigned axis) {
  constexpr double tile_price = 24;
  double all = 1;
  double scattered = 0;
  for (std::size_t slot = 0; slot < arguments.operand_count; ++slot) {
    const Role role = bytecode.signature.operands[slot].role;
    if (!walks_memory(role) && role != Role::position) continue;
    const double weight = role == Role::store ? 3 : 2;
    const std::int64_t stride = arguments.operands[slot].strides[axis];
    all += weight;
    if (is_scattered(stride)) scattered += stride == -1 ? weight / 4 : weight;
  }
  const auto lanes = std::min<std::uint64_t>(arguments.extents[axis], staged_lanes);
  return tile_price / static_cast<double>(lanes) + 2 * scattered / all;
}

unsigned choose_lane_axis(const Bytecode& bytecode, const ap_arguments& arguments) {
  unsigned best = 0;
  double best_price = std::numeric_limits<double>::infinity();
  for (unsigned axis = 0; axis < arguments.rank; ++axis) {
    const double price = price_of_lanes(bytecode, arguments, axis);
    if (price >= best_price) continue;
    best = axis;
    best_price = price;
  }
  return best;
}

// The axis along which an operand with scattered lanes is densest; failing that, the first other
// axis that is worth a loop.
unsigned choose_row_axis(const Bytecode& bytecode, const ap_arguments& arguments,
                         unsigned lane_axis) {
  unsigned best = Schedule::no_axis;
  std::int64_t densest = std::numeric_limits<std::int64_t>::max();
  for (unsigned axis = 0; axis < arguments.rank; ++axis) {
    if (axis == lane_axis || arguments.extents[axis] == 1) continue;
    if (best == Schedule::no_axis) best = axis;
    for (std::size_t slot = 0; slot < arguments.operand_count; ++slot) {
      if (!walks_memory(bytecode.signature.operands[slot].role)) continue;
      const std::int64_t* strides = arguments.operands[slot].strides;
      const std::int64_t stride = std::abs(strides[axis]);
      if (stride == 0 || stride >= std::min(densest, std::abs(strides[lane_axis]))) continue;
      best = axis;
      densest = stride;
    }
  }
  return best;
}

bool lies_across(const Schedule& schedule, Role role, const ap_operand& operand) {
  const std::int64_t row_stride = std::abs(schedule.row_stride(operand));
  return walks_memory(role) && row_stride != 0 &&
         row_stride < std::abs(schedule.lane_stride(operand));
}

void choose_patch(const Bytecode& bytecode, const ap_arguments& arguments, std::int64_t most_totals,
                  Schedule& schedule) {
  if (schedule.rank > 1 && schedule.points >= min_staged_points) {
    for (std::size_t slot = 0; slot < arguments.operand_count; ++slot) {
      schedule.stages |=
          lies_across(schedule, bytecode.signature.operands[slot].role, arguments.operands[slot]);
    }
  }
  std::int64_t& lanes = schedule.patch[schedule.lane_axis];
  std::int64_t& rows = schedule.patch[schedule.row_axis];
  lanes = schedule.extents[schedule.lane_axis];
  rows = schedule.extents[schedule.row_axis];
  if (schedule.stages) {
    lanes = std::min(lanes, rows <= max_shuffled_stride ? max_tile_lanes : staged_lanes);
    rows = std::min(rows, staged_rows);
  } else if (schedule.reduced_rank > 0) {
    const bool folds_lanes = schedule.lane_axis < schedule.reduced_rank;
    lanes = std::min(lanes, folds_lanes ? reduced_patch_points : most_totals);
    const bool folds_rows = schedule.row_axis < schedule.reduced_rank;
    rows = std::min(rows, (folds_lanes || folds_rows ? reduced_patch_points : most_totals) / lanes);
  } else if (schedule.points > bytecode.tile_lanes) {
    const std::int64_t points = round_up(patch_cost / (bytecode.cost + 1) + 1, bytecode.tile_lanes);
    lanes = std::min(lanes, points);
    rows = std::min(rows, points / lanes);
  }
}

// While memory sets the pace, short tiles keep the reads and the writes going at the same time.
std::int64_t tile_lanes_for(const Bytecode& bytecode, const Schedule& schedule) {
  constexpr std::int64_t uncached_points = 1 << 20;
  constexpr std::int64_t light_cost = 32;
  constexpr std::size_t short_tile_bytes = 2048;
  if (schedule.points < uncached_points) return bytecode.tile_lanes;
  // Whatever the program, as a tile's length shapes the order of a sum.
  if (schedule.reduced_rank > 0) return bytecode.tile_lanes / 2;
  if (bytecode.cost > light_cost) return bytecode.tile_lanes;
  std::size_t widest = 1;
  for (const auto& use : bytecode.signature.operands) widest = std::max(widest, size_of(use.type));
  return std::min(bytecode.tile_lanes, static_cast<std::int64_t>(short_tile_bytes / widest));
}

}  // namespace

bool Schedule::is_staged(Role role, const ap_operand& operand) const {
  return stages && lies_across(*this, role, operand) &&
         std::abs(lane_stride(operand)) > max_shuffled_stride;
}

Schedule::Point Schedule::corner(std::int64_t group, std::int64_t index) const {
  Point point{};
  for (unsigned axis = 0; axis < rank; ++axis) {
    std::int64_t& rest = axis < reduced_rank ? index : group;
    if (rest == 0) continue;
    point[axis] = rest % patch_counts[axis] * patch[axis];
    rest /= patch_counts[axis];
  }
  return point;
}

Schedule make_schedule(const Bytecode& bytecode, const ap_arguments& arguments,
                       bool has_later_passes) {
  Schedule schedule;
  schedule.rank = arguments.rank;
  schedule.reduced_rank = arguments.reduced_rank;
  schedule.extents.fill(1);
  schedule.patch.fill(1);
  for (unsigned axis = 0; axis < schedule.rank; ++axis) {
    schedule.extents[axis] = static_cast<std::int64_t>(arguments.extents[axis]);
    schedule.points *= schedule.extents[axis];
  }
  for (const Bytecode::Fold& fold : bytecode.folds) {
    const auto length = static_cast<std::int64_t>(arguments.operands[fold.slot].length);
    if (bytecode.signature.has_bins) schedule.bins = std::max(schedule.bins, length);
  }
  // Patches visit one reduced axis in order, but not several.
  if (schedule.rank > 1 && !(bytecode.order_matters && schedule.reduced_rank > 1)) {
    schedule.lane_axis = choose_lane_axis(bytecode, arguments);
    schedule.row_axis = choose_row_axis(bytecode, arguments, schedule.lane_axis);
  }
  schedule.tile_lanes = tile_lanes_for(bytecode, schedule);
  choose_patch(bytecode, arguments, has_later_passes ? max_cached_lane_totals : max_lane_totals,
               schedule);

  for (unsigned axis = 0; axis < schedule.rank; ++axis) {
    const std::int64_t count = (schedule.extents[axis] - 1) / schedule.patch[axis] + 1;
    schedule.patch_counts[axis] = count;
    (axis < schedule.reduced_rank ? schedule.patches_per_group : schedule.groups) *= count;
  }
  if (schedule.patches_per_group > 1 && !bytecode.order_matters && !has_later_passes) {
    const std::int64_t room = max_partial_totals / schedule.totals_per_group() / schedule.groups;
    schedule.chunks_per_group =
        std::clamp<std::int64_t>(room, 1, std::min(schedule.patches_per_group, max_chunks));
  }
  return schedule;
}

Schedule schedule_after(const Schedule& first, const Bytecode& bytecode, bool is_per_result) {
  Schedule schedule = first;
  schedule.tile_lanes = tile_lanes_for(bytecode, schedule);
  for (unsigned axis = 0; is_per_result && axis < schedule.reduced_rank; ++axis) {
    schedule.points /= schedule.extents[axis];
    schedule.extents[axis] = schedule.patch[axis] = schedule.patch_counts[axis] = 1;
    schedule.patches_per_group = 1;
  }
  return schedule;
}

}  // namespace arrayport::cpu
