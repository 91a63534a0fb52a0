// How one launch's index space is cut up.
//
// Tiles run along the *lane axis*. A *patch* is a rectangle of that axis and the *row axis*. The
// patches that differ only along reduced axes form a *group*, which shares its totals; a long group
// is split into *chunks*, whose totals are merged in order. One chunk is one *task* for a thread.
// None of this depends on the number of threads, so neither does any result.
#pragma once

#include <array>
#include <cstdint>

#include "program/bytecode.hpp"

namespace arrayport::cpu {

// The most totals that one fold keeps for merging.
inline constexpr std::int64_t max_partial_totals = 32 * 1024;

struct Schedule {
  static constexpr unsigned no_axis = AP_MAX_RANK;
  using Point = std::array<std::int64_t, AP_MAX_RANK + 1>;

  unsigned rank = 1;
  unsigned reduced_rank = 0;
  unsigned lane_axis = 0;
  unsigned row_axis = no_axis;
  Point extents{};
  Point patch{};  // its extents
  Point patch_counts{};
  std::int64_t points = 1;
  std::int64_t groups = 1;
  std::int64_t patches_per_group = 1;
  std::int64_t chunks_per_group = 1;
  std::int64_t tile_lanes = 0;
  std::int64_t bins = 0;  // the most of any operand; each task has its own, as its totals
  bool stages = false;

  std::int64_t tasks() const { return groups * chunks_per_group; }

  // How many of a patch's `count` points along an axis have a total of their own.
  std::int64_t kept(unsigned axis, std::int64_t count) const {
    return axis < reduced_rank ? 1 : count;
  }
  std::int64_t totals_per_row() const { return kept(lane_axis, patch[lane_axis]); }
  std::int64_t totals_per_group() const {
    return bins > 0 ? bins : totals_per_row() * kept(row_axis, patch[row_axis]);
  }

  std::int64_t lane_stride(const ap_operand& operand) const { return operand.strides[lane_axis]; }
  std::int64_t row_stride(const ap_operand& operand) const {
    return row_axis == no_axis ? 0 : operand.strides[row_axis];
  }

  // Whether the operand lies across the lanes, so that it is transposed a patch at a time.
  bool is_staged(sdk::Role role, const ap_operand& operand) const;

  // The first point of one of a group's patches.
  Point corner(std::int64_t group, std::int64_t index) const;
};

// With `has_later_passes`, each group is one task, and small enough to stay in a cache.
Schedule make_schedule(const Bytecode& bytecode, const ap_arguments& arguments,
                       bool has_later_passes = false);
// A later pass has the tasks of the first.
Schedule schedule_after(const Schedule& first, const Bytecode& bytecode, bool is_per_result);

}  // namespace arrayport::cpu
