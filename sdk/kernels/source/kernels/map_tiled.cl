// A map with transposed loads. A group reads those down the columns of a tile, into local memory,
// and then runs the program along its rows. Axis 0 gives the columns, and all the others the rows.
@include indices

typedef struct {
  Count column_bits;
  Count row_bits;
  Count tiles_across;
} Schedule;
@include parameters

// One spare cell in 33 spreads a column over the banks, whatever the tile's shape.
#define PADDED(cell) ((cell) + (cell) / 32)

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    PARAMETERS) {
@staged  SHARED $T tile$n[PADDED(TILE_CELLS)];
  const u32 column_bits = (u32)p.schedule.column_bits, row_bits = (u32)p.schedule.row_bits;
  const Count left = (GROUP % p.schedule.tiles_across) << column_bits;
  const Count top = (GROUP / p.schedule.tiles_across) << row_bits;

  UNROLL for (u32 pass = 0; pass < TILE_CELLS / GROUP_SIZE; ++pass) {
    const u32 turned = pass * GROUP_SIZE + LOCAL_ID;
    const u32 column = turned >> row_bits, row = turned - (column << row_bits);
    if (left + column < p.space.reduced && top + row < p.space.kept) {
      const Run run = locate(p.space, left + column, top + row);
@staged      tile$n[PADDED((row << column_bits) + column)] = b$n[START($n)];
    }
  }
  BARRIER();

@staged #define ELEMENT_$n tile$n[PADDED(cell)]
@unstaged #define ELEMENT_$n b$n[START($n)]
  for (u32 cell = LOCAL_ID; cell < TILE_CELLS; cell += GROUP_SIZE) {
    const u32 row = cell >> column_bits, column = cell - (row << column_bits);
    if (left + column < p.space.reduced && top + row < p.space.kept) {
      const Run run = locate(p.space, left + column, top + row);
@include point_gpu
    }
  }
}
