// A group takes a tile of one page of the output. For each block of weights, it brings that block and
// the window of the input that it reaches into local memory. The blocks come in the order of the
// weights, so each sum has its terms in that order. In mode 1, weights that are 0 are skipped.
typedef struct {
  i64 rank, output[8], input[8], weights[8], origin[8];
  i64 tile_rows, block_rows, block_columns;
} Sizes;

@include items

#define PER_ITEM $convolve_share
#define EACH_OUTPUT UNROLL for (u32 k = 0; k < PER_ITEM; ++k)
#define EACH_LATER_AXIS UNROLL for (int axis = 2; axis < 8; ++axis) if (axis < p.sizes.rank)

KERNEL(const GLOBAL $T* input, GLOBAL $T* output, const GLOBAL $T* weights, const Parameters p) {
  SHARED $T window[2 * GROUP_SIZE * PER_ITEM];
  SHARED $T block[GROUP_SIZE];
  const u32 item = LOCAL_ID, tile_rows = (u32)p.sizes.tile_rows, tile_columns = GROUP_SIZE * PER_ITEM / tile_rows;
  const i64 tiles_down = (p.sizes.output[0] + tile_rows - 1) / tile_rows;
  const i64 tiles_across = (p.sizes.output[1] + tile_columns - 1) / tile_columns;
  const i64 top = GROUP % tiles_down * tile_rows, left = GROUP / tiles_down % tiles_across * tile_columns;
  const i64 page = GROUP / tiles_down / tiles_across;
  i64 pages_of_weights = 1;
  EACH_LATER_AXIS pages_of_weights *= p.sizes.weights[axis];

  u32 row[PER_ITEM], column[PER_ITEM];
  $T sum[PER_ITEM];
  EACH_OUTPUT {
    row[k] = (k * GROUP_SIZE + item) % tile_rows;
    column[k] = (k * GROUP_SIZE + item) / tile_rows;
    sum[k] = add_identity_$T();
  }

  const i64 blocks_down = (p.sizes.weights[0] + p.sizes.block_rows - 1) / p.sizes.block_rows;
  const i64 blocks_across = (p.sizes.weights[1] + p.sizes.block_columns - 1) / p.sizes.block_columns;
  for (i64 number = 0; number < blocks_down * blocks_across * pages_of_weights; ++number) {
    const i64 first_row = number % blocks_down * p.sizes.block_rows;
    const i64 first_column = number / blocks_down % blocks_across * p.sizes.block_columns;
    const i64 page_of_weights = number / blocks_down / blocks_across;
    const u32 rows = (u32)minimum_i64(p.sizes.block_rows, p.sizes.weights[0] - first_row);
    const u32 columns = (u32)minimum_i64(p.sizes.block_columns, p.sizes.weights[1] - first_column);

    i64 start = p.offsets[0], stride = p.sizes.input[0] * p.sizes.input[1], rest = page, taps = page_of_weights;
    int has_page = 1;
    EACH_LATER_AXIS {
      const i64 coordinate = rest % p.sizes.output[axis] + p.sizes.origin[axis] - taps % p.sizes.weights[axis];
      has_page &= coordinate >= 0 && coordinate < p.sizes.input[axis];
      start += coordinate * stride;
      stride *= p.sizes.input[axis];
      rest /= p.sizes.output[axis];
      taps /= p.sizes.weights[axis];
    }

    // The part of the window that lies inside the input.
    const u32 height = tile_rows + rows - 1, width = tile_columns + columns - 1;
    const i64 window_top = top + p.sizes.origin[0] - (first_row + rows - 1);
    const i64 window_left = left + p.sizes.origin[1] - (first_column + columns - 1);
#define WITHIN(value, most) ((u32)minimum_i64(maximum_i64(value, 0), most))
    const u32 low = WITHIN(-window_top, height), high = WITHIN(p.sizes.input[0] - window_top, height);
    const u32 leftmost = WITHIN(-window_left, width), rightmost = has_page ? WITHIN(p.sizes.input[1] - window_left, width) : 0;
#define IS_INSIDE(i, j) ((i) >= low && (i) < high && (j) >= leftmost && (j) < rightmost)
    const u32 cells = low < high && leftmost < rightmost ? height * width : 0;
    const int is_whole = low == 0 && high == height && leftmost == 0 && rightmost == width;

    for (u32 cell = item; cell < cells; cell += GROUP_SIZE) {
      const u32 i = cell % height, j = cell / height;
      if (IS_INSIDE(i, j)) window[cell] = input[start + window_top + i + (window_left + j) * p.sizes.input[0]];
    }
    if (cells > 0 && item < rows * columns) {
      block[item] = weights[p.offsets[2] + first_row + item % rows +
                            (first_column + item / rows + page_of_weights * p.sizes.weights[1]) * p.sizes.weights[0]];
    }
    BARRIER();
    for (u32 b = 0; b < columns && cells > 0; ++b) {
      for (u32 a = 0; a < rows; ++a) {
        const $T weight = block[a + b * rows];
        if (MODE == 1 && equal_$T(weight, add_identity_$T())) continue;
        EACH_OUTPUT {
          const u32 i = row[k] + rows - 1 - a, j = column[k] + columns - 1 - b;
          if (is_whole || IS_INSIDE(i, j)) sum[k] = add_$T(sum[k], multiply_$T(weight, window[i + j * height]));
        }
      }
    }
    BARRIER();
  }

  EACH_OUTPUT if (top + row[k] < p.sizes.output[0] && left + column[k] < p.sizes.output[1]) {
    output[p.offsets[1] + top + row[k] + (left + column[k] + page * p.sizes.output[1]) * p.sizes.output[0]] = sum[k];
  }
}
