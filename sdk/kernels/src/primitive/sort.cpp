// Merge sorts, which go back and forth between two buffers.
#include <array>
#include <bit>
#include <utility>

#include "primitive/primitives.hpp"

namespace arrayport::kernels {
namespace {

constexpr std::uint64_t longest_for_teams = UINT32_MAX;  // their orders have 32 bits

Span or_scratch(Pipeline& pipeline, const std::optional<Span>& wanted, ElementType type,
                std::uint64_t count) {
  return wanted ? *wanted : pipeline.scratch(type, count);
}

void sort_by_items(Pipeline& pipeline, ElementType type, bool descending, Span input,
                   const Sorted& result, std::uint64_t length, std::uint64_t segments) {
  using tiling::first_run;
  const std::uint64_t count = length * segments;
  struct Side {
    Span keys;
    Span order;
  };
  Side here{or_scratch(pipeline, result.keys, type, count),
            or_scratch(pipeline, result.order, ElementType::i64, count)};
  Side there{pipeline.scratch(type, count), pipeline.scratch(ElementType::i64, count)};
  for (std::uint64_t run = first_run; run < length; run *= 2) std::swap(here, there);

  const std::uint64_t runs = divide_up(length, first_run);
  pipeline.launch({"primitives/sort_runs", type}, runs * segments, {input, here.keys, here.order},
                  {descending, length, runs});
  for (std::uint64_t run = first_run; run < length; run *= 2) {
    const std::uint64_t chunk = std::min(pipeline.chunk(), 2 * run);
    const std::uint64_t chunks = divide_up(length, chunk);
    pipeline.launch({"primitives/sort_merge", type}, chunks * segments,
                    {here.keys, here.order, there.keys, there.order},
                    {descending, length, run, chunk, chunks});
    std::swap(here, there);
  }
}

void sort_by_teams(Pipeline& pipeline, ElementType type, bool descending, Span input,
                   const Sorted& result, std::uint64_t length, std::uint64_t segments) {
  constexpr std::uint64_t per_item = tiling::sort_share;
  constexpr std::uint64_t tile = per_item * Pipeline::team_size;
  // As in merge_path.cl.
  enum : std::uint8_t { writes_keys = 1, writes_narrow_order = 2, writes_wide_order = 4 };

  const std::uint64_t count = length * segments;
  const auto narrow = [&] {
    return result.order ? pipeline.scratch(ElementType::u32, count) : input;
  };
  const std::array keys{or_scratch(pipeline, result.keys, type, count),
                        pipeline.scratch(type, count)};
  const std::array orders{narrow(), narrow()};
  const Span wide_order = result.order.value_or(input);

  // A launch with this many merges after it writes side `left % 2`, so the last writes the result.
  const std::uint64_t tiles = divide_up(length, tile);
  std::uint64_t left = std::bit_width(tiles - 1);
  const auto writes = [&]() -> std::uint64_t {
    if (left > 0) return writes_keys | (result.order ? writes_narrow_order : 0);
    return (result.keys ? writes_keys : 0) | (result.order ? writes_wide_order : 0);
  };
  const std::uint64_t pitch = std::clamp(std::bit_ceil(length), per_item, tile);
  pipeline.launch_teams({"primitives/sort_tiles", type}, tiles * divide_up(segments, tile / pitch),
                        {input, keys.at(left % 2), orders.at(left % 2), wide_order},
                        {descending, length, segments, pitch, writes()});
  for (std::uint64_t run = tile; left > 0; run *= 2) {
    const std::size_t from = left-- % 2;
    pipeline.launch_teams(
        {"primitives/merge_tiles", type}, tiles * segments,
        {keys.at(from), orders.at(from), keys.at(1 - from), orders.at(1 - from), wide_order},
        {descending, length, run, writes()});
  }
}

}  // namespace

void sort(Pipeline& pipeline, ElementType type, bool descending, Span input, const Sorted& result,
          std::uint64_t length, std::uint64_t segments) {
  const bool by_teams = pipeline.has_teams() && length <= longest_for_teams;
  (by_teams ? sort_by_teams : sort_by_items)(pipeline, type, descending, input, result, length,
                                             segments);
}

std::uint64_t sort_bytes(const Target& target, const sdk::Primitive& primitive) {
  const std::uint64_t keys = Pipeline::bytes_for(primitive.type, primitive.capacity);
  const std::uint64_t order = Pipeline::bytes_for(ElementType::i64, primitive.capacity);
  const bool by_teams = Pipeline::has_teams(target) && primitive.capacity <= longest_for_teams;
  return primitive.has(AP_SORT_ORDER) ? 2 * keys + order + 16 : keys + (by_teams ? 0 : 2 * order);
}

}  // namespace arrayport::kernels
