// Each group folds a stretch of the points into a set of bins of its own, and later launches merge
// those sets.
#include <algorithm>

#include "launcher.hpp"
#include "program/gpu/variant.hpp"
#include "text/type_name.hpp"

namespace arrayport::kernels {
namespace {

// What depends on the shape.
struct Sharing {
  Variant variant;
  std::uint64_t pitch;
  std::uint64_t least_points;  // of a group
  std::uint64_t most_sets;
  std::uint64_t merged_at_once;
};

Sharing sharing_for_cpu(Walk& walk, std::uint64_t bins) {
  constexpr std::uint64_t cache_line_elements = 64;
  walk.width = std::min<std::uint64_t>(walk.extent(0), 4096);
  return {.variant = {"bins_cpu", 1, vector_lanes},
          .pitch = sdk::round_up(bins, cache_line_elements),
          .least_points = 16384,
          .most_sets = 256,
          .merged_at_once = 256};
}

Sharing sharing_for_gpu(const Program& program, const Target& target, std::uint64_t bins) {
  // With more, too few groups would fit a processor to hide the time of their loads. Some is left
  // for the compiler's padding.
  const std::uint64_t room = std::min<std::uint64_t>(target.local_memory_bytes, 32 << 10) / 8 * 7;
  std::uint64_t bytes_per_cell = 0;
  for (const Program::Fold& fold : program.folds) bytes_per_cell += size_of(fold.type);
  const std::uint64_t bytes_per_item =
      bytes_per_cell + program.folds.size() * sizeof(std::uint16_t);

  Variant variant{"bins_gpu", largest_group_for(target), 1};
  while (variant.group_size > 1 && variant.group_size * bytes_per_item > room / 2)
    variant.group_size /= 2;
  const std::uint64_t cells =
      (room - std::min(room, variant.group_size * bytes_per_item)) / bytes_per_cell;
  variant.bin_cells = cells < bins ? 0 : cells;
  // A set is then small beside the points that fill it.
  return {.variant = variant,
          .pitch = bins,
          .least_points = 8 * std::max<std::uint64_t>(bins, variant.group_size),
          .most_sets = 2048,
          .merged_at_once = 64};
}

}  // namespace

Schedule schedule_for_bins(const Program& program, const Target& target, Walk& walk) {
  std::uint64_t bins = 0;
  for (const Program::Fold& fold : program.folds) bins = std::max(bins, walk.length(fold.slot));
  walk.move_axis(walk.densest_axis(2), 0);
  const auto [variant, pitch, least_points, most_sets, merged_at_once] =
      target.shape == Shape::gpu ? sharing_for_gpu(program, target, bins)
                                 : sharing_for_cpu(walk, bins);
  const std::uint64_t runs = walk.reduced_runs();
  const std::uint64_t wanted = std::min({divide_up(runs * walk.width, least_points), most_sets,
                                         bin_set_bytes / sizeof(double) / pitch});
  const std::uint64_t stretch = sdk::round_up(divide_up(runs, wanted), variant.group_size);

  std::uint64_t sets = divide_up(runs, stretch);
  Schedule schedule{variant, {{sets, runs, {stretch, pitch, 0, 0}}}};
  do {
    const std::uint64_t merged_sets = divide_up(sets, merged_at_once);
    schedule.stages.push_back({divide_up(pitch * merged_sets, variant.group_size),
                               runs,
                               {stretch, pitch, sets, merged_sets}});
    sets = merged_sets;
  } while (sets > 1);
  return schedule;
}

}  // namespace arrayport::kernels
