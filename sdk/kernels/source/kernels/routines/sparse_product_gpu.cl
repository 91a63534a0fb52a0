// A group takes one tile of the matrix, for one column of the result. It multiplies the entries side
// by side, and then adds up each row. What it has of a row that goes on is its carry.
@include routines/sparse_tiles

KERNEL(const GLOBAL Index* starts, const GLOBAL Index* columns, const GLOBAL $T* values,
       const GLOBAL $T* x, GLOBAL $T* y, GLOBAL $T* carries, const Parameters p) {
  SHARED $T products[$sparse_share * GROUP_SIZE];
  SHARED i64 bounds[2];
  i64 j = GROUP;
  const i64 step = take(&j, p.sizes.tiles) * p.sizes.tile, rows = OF(4).rows;
  starts += p.offsets[0];
  x += p.offsets[3] + j * OF(3).across;
  y += p.offsets[4] + j * OF(4).across;
  if (LOCAL_ID < 2) bounds[LOCAL_ID] = row_at(starts, rows, step + LOCAL_ID * p.sizes.tile);
  BARRIER();

  const i64 first_row = bounds[0], last_row = bounds[1];
  const i64 first = starts[0] + step - first_row;
  const i64 end = minimum_i64(starts[0] + step + p.sizes.tile - last_row, starts[rows]);
  for (i64 k = first + LOCAL_ID; k < end; k += GROUP_SIZE) {
    products[k - first] = times_$T(values[p.offsets[2] + k], x[columns[p.offsets[1] + k]]);
  }
  BARRIER();

  for (i64 i = first_row + LOCAL_ID; i <= last_row && i < rows; i += GROUP_SIZE) {
    const i32 own_end = (i32)(minimum_i64(starts[i + 1], end) - first);
    $T sum = lifted_$T(0);
    for (i32 k = (i32)(maximum_i64(starts[i], first) - first); k < own_end; ++k) sum = add_$T(sum, products[k]);
    if (i < last_row) {
      y[i] = sum;
    } else {
      carries[p.offsets[5] + GROUP] = sum;
    }
  }
}
