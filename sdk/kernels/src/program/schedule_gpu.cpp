// Neighbouring work-items take neighbouring packs of up to 16 bytes.
#include <algorithm>
#include <bit>

#include "launcher.hpp"
#include "program/schedule.hpp"

namespace arrayport::kernels {
namespace {

constexpr std::uint32_t usual_group_size = 256;
constexpr std::uint64_t groups_that_fill_a_device = 2048;
constexpr std::uint64_t runs_per_member = 8;

// Packs multiply the code and the registers, which only a small kernel can afford.
std::uint32_t lanes_for(const Program& program, std::uint64_t extent) {
  const bool is_small = program.signature.operands.size() <= 8 && program.code.size() <= 128;
  if (!is_small || program.has_blocks || extent < warp) return 1;
  if (program.folds_pairs) return 1;  // in a pack, Mesa 25 loses the index of a NaN
  return static_cast<std::uint32_t>(std::min<std::size_t>(16 / program.widest_element, 4));
}

Schedule tiled_map(const Program& program, const Target& target, Walk& walk, Variant variant) {
  std::uint64_t room = target.local_memory_bytes;
  for (std::size_t slot = 0; slot < program.signature.operands.size(); ++slot) {
    const std::uint64_t bytes =
        (tile_cells + tile_cells / warp) * size_of(program.signature.operands[slot].type);
    if (!walk.lies_across(slot, 0, 1) || bytes > room) continue;
    variant.staged |= std::uint64_t{1} << slot;
    room -= bytes;
  }
  walk.reduced_rank = 1;
  const std::uint64_t columns = walk.reduced_runs();
  const std::uint64_t rows = walk.kept_runs();
  // A square, unless one side is too short for that.
  const std::uint64_t across =
      std::min(std::bit_ceil(columns), tile_cells / std::min(std::bit_ceil(rows), warp));
  const std::uint64_t down = tile_cells / across;
  const std::uint64_t tiles_across = divide_up(columns, across);
  const std::uint64_t across_bits = std::countr_zero(across);
  const std::uint64_t down_bits = std::countr_zero(down);
  return {
      variant,
      {{tiles_across * divide_up(rows, down), columns, {across_bits, down_bits, tiles_across}}}};
}

Schedule map(const Program& program, const Target& target, Walk& walk, std::uint32_t group_size) {
  walk.move_axis(walk.densest_axis(2), 0);
  if (const auto across = walk.axis_across(0); across && walk.kept_runs() >= tile_cells) {
    walk.move_axis(*across, 1);
    return tiled_map(program, target, walk, {"map_tiled", group_size, 1});
  }
  const std::uint32_t lanes = lanes_for(program, walk.extent(0));
  walk.width = lanes;
  return {{"map_gpu", group_size, lanes, 0, lanes > 1 && walk.has_whole_packs()},
          {{divide_up(walk.kept_runs(), group_size), 1, {0}}}};
}

// How many work-items fold one result.
std::uint64_t members_for(const Program& program, const Walk& walk, std::uint64_t runs,
                          std::uint64_t group_size) {
  if (program.is_ordered) return 1;
  // Where results lie side by side, half a warp takes neighbouring ones: that fills whole sectors,
  // and leaves more groups than a whole warp would.
  const std::uint64_t teams =
      walk.lanes_are_reduced() ? 1
                               : std::min({std::bit_ceil(walk.kept_runs()), warp / 2, group_size});
  return std::min(std::bit_ceil(divide_up(runs, 2)), group_size / teams);
}

Schedule reduction(const Program& program, const Target& target, Walk& walk,
                   std::uint32_t group_size) {
  choose_reduction_lanes(program, walk, 2);
  const bool lanes_would_reorder = program.is_ordered && walk.lanes_are_reduced();
  const std::uint32_t lanes =
      lanes_would_reorder ? 1 : lanes_for(program, walk.extent(walk.lane_axis));
  walk.width = lanes;
  const std::uint64_t shared_per_item = program.folds.size() * lanes * program.widest_element;
  while (group_size > 1 && group_size * shared_per_item > target.local_memory_bytes)
    group_size /= 2;

  const auto stage = [&](std::uint64_t runs, std::uint64_t chunk, bool is_second) {
    const std::uint64_t members = members_for(program, walk, runs, group_size);
    const std::uint64_t teams = group_size / members;
    const std::uint64_t splits = divide_up(runs, chunk);
    return Stage{divide_up(walk.kept_runs(), teams) * splits,
                 runs,
                 {members, walk.lanes_are_reduced() ? 1 : teams, chunk, splits, is_second, 0}};
  };
  const std::uint64_t runs = walk.reduced_runs();
  if (program.is_ordered) {
    const std::uint64_t stretch = std::min(runs, longest_chain(target));
    Schedule schedule{{"reduce_gpu", group_size, lanes}, {}};
    for (std::uint64_t done = 0; done < runs; done += stretch) {
      Stage& next = schedule.stages.emplace_back(stage(stretch, stretch, false));
      next.reduced = runs;
      next.words.back() = done;
    }
    return schedule;
  }
  const std::uint64_t wanted =
      std::min(groups_that_fill_a_device / stage(runs, runs, false).groups,
               runs / runs_per_member / members_for(program, walk, runs, group_size));
  const Chunks chunks(program, walk, wanted, lanes);
  Schedule schedule{{"reduce_gpu", group_size, lanes}, {stage(runs, chunks.size, false)}};
  if (chunks.count > 1) schedule.stages.push_back(stage(chunks.count, chunks.count, true));
  return schedule;
}

}  // namespace

Schedule schedule_for_gpu(const Program& program, const Target& target, Walk& walk) {
  const std::uint32_t group_size =
      std::bit_floor(std::min(usual_group_size, target.max_group_size));
  return program.folds.empty() ? map(program, target, walk, group_size)
                               : reduction(program, target, walk, group_size);
}

}  // namespace arrayport::kernels
