// A work-item takes one piece of the sums of a tile, with vectors down A's columns. Where it is A's
// rows that lie side by side, it takes one sum, with vectors along it.
#define OWN_SIZES i64 rows, columns, pieces, along_rows, subtracts;
@include routines/matrices

#define TILE_COLUMNS $product_columns
#define EACH_COLUMN UNROLL for (int column = 0; column < TILE_COLUMNS; ++column)
#define ONE(n, i, j) conj_if_$T(AT(n, i, j), IS_CONJUGATED(n))
#define EIGHT(n, i, j, step, count) \
  conj_if_$Tx8(load_$Tx8(&AT(n, i, j), step, count), IS_CONJUGATED(n))

KERNEL(const GLOBAL $T* b0, const GLOBAL $T* b1, GLOBAL $T* b2, const Parameters p) {
  if (ITEM >= p.items) return;
  i64 page = ITEM;
  i64 i = take(&page, p.sizes.rows), j = take(&page, p.sizes.columns);
  const i64 piece = take(&page, p.sizes.pieces);
  const i64 length = (OF(0).columns + p.sizes.pieces - 1) / p.sizes.pieces;
  const i64 last = minimum_i64((piece + 1) * length, OF(0).columns);
  i64 k = piece * length;

  if (p.sizes.along_rows) {
    $Tx8 sums = splat_$Tx8(lifted_$T(0));
    for (; k + 8 <= last; k += 8) {
      sums = plus_product_$Tx8(sums, EIGHT(0, i, k, OF(0).across, 8), EIGHT(1, k, j, OF(1).down, 8));
    }
    $T sum = lifted_$T(0);
    UNROLL for (int lane = 0; lane < 8; ++lane) sum = add_$T(sum, lane_$Tx8(sums, lane));
    for (; k < last; ++k) sum = plus_product_$T(sum, ONE(0, i, k), ONE(1, k, j));
    page = page * p.sizes.pieces + piece;
    AT(2, i, j) = p.sizes.subtracts ? subtract_$T(AT(2, i, j), sum) : sum;
    return;
  }

  i *= 8;
  j *= TILE_COLUMNS;
  const int count = minimum_i64(OF(2).rows - i, 8), width = minimum_i64(OF(2).columns - j, TILE_COLUMNS);
  $Tx8 sums[TILE_COLUMNS];
  EACH_COLUMN sums[column] = splat_$Tx8(lifted_$T(0));
  for (; k < last; ++k) {
    const $Tx8 left = EIGHT(0, i, k, OF(0).down, count);
    EACH_COLUMN if (column < width) {
      sums[column] = plus_product_$Tx8(sums[column], left, splat_$Tx8(ONE(1, k, j + column)));
    }
  }
  page = page * p.sizes.pieces + piece;
  EACH_COLUMN if (column < width) {
    GLOBAL $T* target = &AT(2, i, j + column);
    if (p.sizes.subtracts) sums[column] = subtract_$Tx8(load_$Tx8(target, OF(2).down, count), sums[column]);
    store_$Tx8(target, OF(2).down, count, sums[column]);
  }
}
