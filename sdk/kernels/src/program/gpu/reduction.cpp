#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "launcher.hpp"
#include "program/gpu/variant.hpp"

namespace arrayport::kernels {
namespace {

constexpr std::uint64_t groups_that_fill_a_device = 2048;
constexpr std::uint64_t runs_per_member = 8;

std::optional<Schedule> reduction_of_lines(const Program& program, const Target& target,
                                           const Walk& walk, std::uint32_t group_size) {
  constexpr std::uint64_t lines_to_a_sector = 8;  // so that each group's first line is aligned
  const std::uint64_t length = walk.reduced_runs();
  const std::uint64_t lines = std::min<std::uint64_t>(
      tile_cells / (length | 1U) / lines_to_a_sector * lines_to_a_sector, group_size);
  std::uint64_t bytes = 0;
  for (const Program::Fold& fold : program.folds) bytes += tile_cells * size_of(fold.type);
  if (!walk.lanes_are_reduced() || lines == 0 || bytes > target.local_memory_bytes)
    return std::nullopt;
  return Schedule{variant_of("reduce_lines", group_size, walk),
                  {{divide_up(walk.kept_runs(), lines), length, {lines}}}};
}

// Going by the shape, since where the operands start must not change how a sum is grouped.
bool has_unaligned_lines(const Program& program, const Walk& walk) {
  const std::uint64_t extent = walk.extent(walk.lane_axis);
  return extent < walk.points() && extent % lanes_for(program, extent) != 0;
}

// How many work-items fold one result.
std::uint64_t members_for(const Program& program, const Walk& walk, std::uint64_t runs,
                          const Variant& variant) {
  const std::uint64_t group_size = variant.group_size;
  if (program.is_ordered) return 1;
  if (!variant.records.empty()) return group_size;
  // Where results lie side by side, half a warp takes neighbouring ones: that fills whole sectors,
  // and leaves more groups than a whole warp would. Unaligned ones waste a sector, which a whole
  // warp shares.
  const std::uint64_t neighbours = has_unaligned_lines(program, walk) ? warp : warp / 2;
  const std::uint64_t teams =
      walk.lanes_are_reduced()
          ? 1
          : std::min({std::bit_ceil(walk.kept_runs()), neighbours, group_size});
  return std::min(std::bit_ceil(divide_up(runs, 2)), group_size / teams);
}

// Sets the walk's runs to suit.
Variant variant_of_teams(const Program& program, const Target& target, Walk& walk,
                         std::uint32_t group_size) {
  const std::uint64_t bytes_per_lane = program.folds.size() * program.widest_element;
  const bool can_be_one_team = walk.lanes_are_reduced() && walk.reduced_runs() >= group_size &&
                               !program.is_ordered && !program.signature.has_barrier;
  if (can_be_one_team) {
    if (auto variant = with_records(program, target, walk,
                                    variant_of("reduce_gpu", group_size, walk), bytes_per_lane))
      return std::move(*variant);
  }
  const bool lanes_would_reorder = program.is_ordered && walk.lanes_are_reduced();
  walk.width = lanes_would_reorder ? 1 : lanes_for(program, walk.extent(walk.lane_axis));
  if (has_unaligned_lines(program, walk)) {
    if (!walk.lanes_are_reduced()) walk.width /= 2;  // a group has twice the teams
    stripe(walk);
  }
  while (group_size > 1 && group_size * walk.width * bytes_per_lane > target.local_memory_bytes)
    group_size /= 2;
  return variant_of("reduce_gpu", group_size, walk);
}

}  // namespace

Schedule schedule_gpu_reduction(const Program& program, const Target& target, Walk& walk) {
  const std::uint32_t largest_group = largest_group_for(target);
  choose_reduction_lanes(program, walk, 2);
  if (auto schedule = reduction_of_lines(program, target, walk, largest_group))
    return std::move(*schedule);
  const Variant variant = variant_of_teams(program, target, walk, largest_group);
  const auto stage = [&](std::uint64_t runs, std::uint64_t chunk, bool is_second) {
    const std::uint64_t members = members_for(program, walk, runs, variant);
    const std::uint64_t teams = variant.group_size / members;
    const std::uint64_t splits = divide_up(runs, chunk);
    return Stage{divide_up(walk.kept_runs(), teams) * splits,
                 runs,
                 {members, walk.lanes_are_reduced() ? 1 : teams, chunk, splits, is_second, 0}};
  };
  const std::uint64_t runs = walk.reduced_runs();
  if (program.is_ordered) {
    const std::uint64_t stretch = std::min(runs, longest_chain(target));
    Schedule schedule{variant, {}};
    for (std::uint64_t done = 0; done < runs; done += stretch) {
      Stage& next = schedule.stages.emplace_back(stage(stretch, stretch, false));
      next.reduced = runs;
      next.words.back() = done;
    }
    return schedule;
  }
  const std::uint64_t wanted =
      std::min(groups_that_fill_a_device / stage(runs, runs, false).groups,
               runs / runs_per_member / members_for(program, walk, runs, variant));
  const Chunks chunks(program, walk, wanted, variant.lanes);
  // Chunks of whole warps start as well aligned as the first.
  const std::uint64_t chunk = std::min(sdk::round_up(chunks.size, warp), runs);
  Schedule schedule{variant, {stage(runs, chunk, false)}};
  if (const std::uint64_t splits = divide_up(runs, chunk); splits > 1)
    schedule.stages.push_back(stage(splits, splits, true));
  return schedule;
}

}  // namespace arrayport::kernels
