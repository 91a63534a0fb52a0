#include "program/gpu/variant.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "launcher.hpp"

namespace arrayport::kernels {

std::uint32_t largest_group_for(const Target& target) {
  constexpr std::uint32_t usual_group_size = 256;
  return std::bit_floor(std::min(usual_group_size, target.max_group_size));
}

std::uint32_t lanes_for(const Program& program, std::uint64_t extent) {
  if (!program.is_small() || extent < warp) return 1;
  if (program.folds_pairs) return 1;  // in a pack, Mesa 25 loses the index of a NaN
  return static_cast<std::uint32_t>(std::min<std::size_t>(16 / program.widest_element, 4));
}

void stripe(Walk& walk) {
  // With fewer than two warps' worth of points to a stripe, most lanes could be idle.
  walk.width = std::clamp(std::bit_floor(walk.extent(walk.lane_axis) / (2 * warp)),
                          std::uint64_t{1}, walk.width);
  walk.is_striped = walk.width > 1;
}

Variant variant_of(std::string_view name, std::uint32_t group_size, const Walk& walk) {
  return {.name = name,
          .group_size = group_size,
          .lanes = static_cast<std::uint32_t>(walk.width),
          .is_striped = walk.is_striped};
}

std::optional<Variant> with_records(const Program& program, const Target& target, const Walk& walk,
                                    Variant variant, std::uint64_t bytes_per_item) {
  // With more, too few groups would fit a processor to hide the time of their loads.
  const std::uint64_t room = std::min<std::uint64_t>(target.local_memory_bytes, 24 << 10);
  const std::uint32_t smallest_group = std::min<std::uint32_t>(variant.group_size, warp);
  for (Record& record : walk.records()) {
    const std::uint64_t bytes =
        pitch_of(record) * size_of(program.signature.operands[record.front()].type);
    if ((bytes_per_item + bytes) * smallest_group > room) continue;
    bytes_per_item += bytes;
    for (const std::size_t slot : record) variant.staged |= std::uint64_t{1} << slot;
    variant.records.push_back(std::move(record));
  }
  if (variant.records.empty()) return std::nullopt;
  while (variant.group_size * bytes_per_item > room) variant.group_size /= 2;
  return variant;
}

}  // namespace arrayport::kernels
