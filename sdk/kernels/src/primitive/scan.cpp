// A scan folds each part of a line, scans those totals in place, and then scans each part from its
// carry.
#include <bit>

#include "primitive/primitives.hpp"

namespace arrayport::kernels {
namespace {

void scan_by_items(Pipeline& pipeline, const Step& step, Span input, Span output, Lines lines) {
  const std::uint64_t chunk = pipeline.chunk();
  const Lines chunks = lines.with_length(divide_up(lines.length, chunk));
  const Span totals = chunks.length > 1 ? pipeline.scratch(step.type, chunks.count()) : output;
  const auto launch = [&](bool writes_outputs) {
    pipeline.launch(step, chunks.count(), {input, output, totals},
                    {lines.inner, lines.length, chunk, chunks.length, writes_outputs});
  };
  if (chunks.length > 1) {
    launch(false);
    scan_by_items(pipeline, step, totals, totals, chunks);
  }
  launch(true);
}

void scan_by_teams(Pipeline& pipeline, const Step& step, Span input, Span output, Lines lines,
                   const Flag& flag) {
  constexpr std::uint64_t tiles_in_turn = 8;
  constexpr std::uint64_t team = Pipeline::team_size;
  const std::uint64_t inner = lines.inner;
  const std::uint64_t length = lines.length;
  const std::uint64_t per_item = tiling::scan_share(step.type);
  const std::uint64_t rows = length * lines.outer;
  // A narrow array is taken whole, so that a tile is contiguous. A low one fills wide tiles.
  const std::uint64_t width =
      inner <= 2 * warp
          ? inner
          : std::min(inner, std::clamp(team * per_item / std::bit_ceil(rows), warp, team));
  const std::uint64_t tile_rows = team / width * per_item;

  // Spans are long enough that one team can scan their totals, while a work-item's chain is short.
  const std::uint64_t tiles = divide_up(length, tile_rows);
  const std::uint64_t span =
      tiles <= tiles_in_turn
          ? std::max(length, tile_rows / length * length)
          : tile_rows * std::min(divide_up(tiles, tiles_in_turn * tile_rows), 2 * tiles_in_turn);
  const Lines spans = lines.with_length(divide_up(length, span));
  const std::uint64_t period = std::max(span, length);
  const Span totals = spans.length > 1 ? pipeline.scratch(step.type, spans.count()) : output;
  const auto launch = [&](bool writes_outputs) {
    pipeline.launch_teams(step, divide_up(inner, width) * spans.length * divide_up(rows, period),
                          {input, output, totals, flag.word},
                          {lines.inner, lines.length, rows, width, span, spans.length, period,
                           writes_outputs, flag.mark});
  };
  if (spans.length > 1) {
    launch(false);
    scan_by_teams(pipeline, step, totals, totals, spans, flag);
  }
  launch(true);
}

}  // namespace

void scan(Pipeline& pipeline, ElementType type, unsigned fold, Span input, Span output,
          Lines lines) {
  const bool is_ordered = sdk::is_ordered(fold, type);
  if (!is_ordered && !pipeline.has_teams())
    return scan_by_items(pipeline, {"primitives/scan", type, fold}, input, output, lines);

  // Order matters only near the ends of the range, and the teams say if they came there.
  Flag flag = pipeline.flag();
  if (pipeline.has_teams() && (!is_ordered || lines.length > short_line)) {
    scan_by_teams(pipeline, {"primitives/scan_gpu", type, fold}, input, output, lines, flag);
  } else {
    flag.mark = 0;
  }
  if (!is_ordered) return;
  in_stretches(lines.length, pipeline.longest_chain(), [&](auto first, auto last) {
    pipeline.launch({"primitives/scan_in_order", type, fold}, lines.inner * lines.outer,
                    {input, output, flag.word},
                    {lines.inner, lines.length, first, last, flag.mark});
  });
}

// Each level of totals is under 2 / chunk of the one below, and pads itself by under 16 bytes.
std::uint64_t scan_bytes(const Target& target, ElementType type, std::uint64_t points) {
  return Pipeline::bytes_for(type, 3 * divide_up(points, Pipeline::chunk_for(target))) + 512;
}

}  // namespace arrayport::kernels
