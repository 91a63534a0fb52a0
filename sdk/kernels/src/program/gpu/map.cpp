#include <algorithm>
#include <bit>

#include "launcher.hpp"
#include "program/gpu/variant.hpp"

namespace arrayport::kernels {
namespace {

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

}  // namespace

Schedule schedule_gpu_map(const Program& program, const Target& target, Walk& walk) {
  const std::uint32_t group_size = largest_group_for(target);
  walk.move_axis(walk.densest_axis(2), 0);
  if (const auto across = walk.axis_across(0); across && walk.kept_runs() >= tile_cells) {
    walk.move_axis(*across, 1);
    return tiled_map(program, target, walk, variant_of("map_tiled", group_size, walk));
  }
  if (const auto variant =
          with_records(program, target, walk, variant_of("map_gpu", group_size, walk), 0))
    return {*variant, {{divide_up(walk.kept_runs(), variant->group_size), 1, {0}}}};
  walk.width = lanes_for(program, walk.extent(0));
  const Walk::Packs packs = walk.packs();
  // Neighbouring points share a block of random bits, which costs more than any load.
  if (packs == Walk::Packs::unaligned && !program.has_draws) stripe(walk);
  Variant variant = variant_of("map_gpu", group_size, walk);
  variant.has_whole_packs = walk.width > 1 && packs == Walk::Packs::whole;
  return {variant, {{divide_up(walk.kept_runs(), group_size), 1, {0}}}};
}

}  // namespace arrayport::kernels
