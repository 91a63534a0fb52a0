#include <bit>

#include "primitive/primitives.hpp"

namespace arrayport::kernels {

void convolve(Pipeline& pipeline, const sdk::Primitive& primitive, const ap_arguments& arguments,
              const std::vector<Span>& operands) {
  const sdk::Convolution sizes(arguments);
  const std::uint64_t outputs = sdk::Convolution::count(sizes.output);
  Pipeline::Sizes words{arguments.rank};
  for (const auto& group : {sizes.output, sizes.input, sizes.weights, sizes.origin}) {
    words.insert(words.end(), group.begin(), group.end());
  }
  const std::uint64_t rows = sizes.output[0];
  const std::uint64_t columns = sizes.output[1];
  // Pages that are far smaller than a tile would leave most of a team idle.
  if (!pipeline.has_teams() || (rows * columns < Pipeline::team_size && rows * columns < outputs))
    return pipeline.launch({"primitives/convolve", primitive.type, primitive.mode}, outputs,
                           operands, words);

  // As in convolve_gpu.cl, the window has room for twice a tile, and a block for one weight from
  // each work-item.
  constexpr std::uint64_t team = Pipeline::team_size;
  constexpr std::uint64_t usual_rows = 64;
  const std::uint64_t tile = team * tiling::convolve_share(primitive.type);
  const std::uint64_t tile_rows =
      columns == 1
          ? tile
          : std::min(std::bit_ceil(rows), std::max(usual_rows, tile / std::bit_ceil(columns)));
  const std::uint64_t tile_columns = tile / tile_rows;
  const auto block_rows =
      std::min<std::uint64_t>({static_cast<std::uint64_t>(sizes.weights[0]), team, tile_rows + 1});
  const std::uint64_t block_columns =
      std::cmp_less(block_rows, sizes.weights[0])
          ? 1
          : std::min({static_cast<std::uint64_t>(sizes.weights[1]), team / block_rows,
                      2 * tile / (tile_rows + block_rows - 1) - tile_columns + 1});
  words.insert(words.end(), {tile_rows, block_rows, block_columns});
  pipeline.launch_teams(
      {"primitives/convolve_gpu", primitive.type, primitive.mode},
      divide_up(rows, tile_rows) * divide_up(columns, tile_columns) * (outputs / rows / columns),
      operands, words);
}

}  // namespace arrayport::kernels
