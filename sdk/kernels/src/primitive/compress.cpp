#include "primitive/primitives.hpp"

namespace arrayport::kernels {
namespace {

constexpr std::uint64_t most_teams = 2048;  // each adds up the counts of all before it
constexpr std::uint64_t mask_tile = tiling::mask_share * Pipeline::team_size;

enum Picked : std::uint8_t { value, position, subscript };

Picked picked_by(const sdk::Primitive& primitive) {
  if (primitive.kind == sdk::PrimitiveKind::find) return subscript;
  return primitive.has(AP_COMPRESS_POSITIONS) ? position : value;
}

}  // namespace

void compress(Pipeline& pipeline, const sdk::Primitive& primitive, const Transfer& data,
              Span mask) {
  using enum ElementType;
  const ElementType type = primitive.type_of(sdk::Primitive::output);
  if (pipeline.has_teams()) {
    const std::uint64_t span = sdk::round_up(divide_up(data.count, most_teams), mask_tile);
    const std::uint64_t teams = divide_up(data.count, span);
    const Span counts = pipeline.scratch(i64, teams);
    const auto launch = [&](bool writes_outputs) {
      pipeline.launch_teams({"primitives/compress_gpu", type, picked_by(primitive)}, teams,
                            {data.input, data.output, mask, counts},
                            {data.count, span, data.room, writes_outputs});
    };
    if (teams > 1) launch(false);
    return launch(true);
  }
  const std::uint64_t chunks = divide_up(data.count, pipeline.chunk());
  const Span counts = pipeline.scratch(u64, chunks);
  if (chunks > 1) {
    pipeline.launch({"primitives/count", logical}, chunks, {mask, counts},
                    {data.count, pipeline.chunk()});
    scan(pipeline, u64, AP_OP_FOLD_SUM, counts, counts, {1, chunks, 1});
  }
  pipeline.launch({"primitives/compress", type, picked_by(primitive)}, chunks,
                  {data.input, data.output, mask, counts},
                  {data.count, pipeline.chunk(), data.room});
}

std::uint64_t compress_bytes(const Target& target, std::uint64_t points) {
  using enum ElementType;
  if (Pipeline::has_teams(target)) return Pipeline::bytes_for(i64, most_teams);
  const std::uint64_t chunks = divide_up(points, Pipeline::chunk_for(target));
  return Pipeline::bytes_for(u64, chunks) + scan_bytes(target, u64, chunks);
}

}  // namespace arrayport::kernels
