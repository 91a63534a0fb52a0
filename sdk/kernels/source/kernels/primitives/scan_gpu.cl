// A group takes a span of rows of a strip of neighbouring lines: either part of one page, or several
// short pages whole. It goes through them a tile at a time, and writes the outputs or else the span's
// totals. A span that does not start its page starts from the scanned totals of those before it.
typedef struct {
  i64 inner, length, rows;
  i64 width;   // of a strip
  i64 span, spans;
  i64 period;  // the rows that `spans` spans cover
  i64 writes_outputs;
  i64 mark;  // goes into `flag` if the order of the terms turns out to matter
} Sizes;

@include items

#define PER_ITEM $scan_share
// One spare cell in 33 spreads the work-items' runs over the banks.
#define PADDED(cell) ((cell) + (cell) / 32)

typedef $T Scanned;
@fold
#define IDENTITY $fold_identity_$T()
#define IS_SAFE $fold_is_safe_$T
FUNCTION $T combine($T a, $T b, int* is_safe) {
  const $T result = $fold_$T(a, b);
  *is_safe &= IS_SAFE(result);
  return result;
}
@end

@include primitives/group_scan

KERNEL(const GLOBAL $T* input, GLOBAL $T* output, GLOBAL $T* totals, GLOBAL i64* flag,
       const Parameters p) {
  SHARED $T tile[PADDED(GROUP_SIZE * PER_ITEM)];
  SHARED $T cells[GROUP_SIZE];
  const Sizes s = p.sizes;
  const u32 item = LOCAL_ID, width = (u32)s.width, parts = GROUP_SIZE / width;
  const u32 tile_rows = parts * PER_ITEM, column = item % width, part = item / width;
  const i64 strips = (s.inner + width - 1) / width, left = GROUP % strips * width;
  const i64 number = GROUP / strips, page_start = number / s.spans * s.period;
  const i64 first = page_start + number % s.spans * s.span;
  const i64 last = minimum_i64(minimum_i64(first + s.span, page_start + s.period), s.rows);
  const int is_active = part < parts && left + column < s.inner;

  // A work-item has PER_ITEM rows of one column of the tile, of which the first is this far into
  // its line.
  const u32 line = (u32)minimum_i64(s.length, tile_rows), place = part * PER_ITEM % line;
  const u32 reach = is_active ? (place + PER_ITEM - 1) % line / PER_ITEM : 0;
  int is_safe = 1, has_carry = s.writes_outputs && first > page_start;
  $T carry = IDENTITY;
  if (has_carry && is_active && part == 0) carry = totals[p.offsets[2] + (number - 1) * s.inner + left + column];

  for (i64 top = first; top < last; top += tile_rows) {
    UNROLL for (u32 k = 0; k < PER_ITEM; ++k) {
      const u32 row = k * parts + part;
      $T term = IDENTITY;
      if (is_active && top + row < last) term = input[p.offsets[0] + (top + row) * s.inner + left + column];
      is_safe &= IS_SAFE(term);
      if (part < parts) tile[PADDED(row * width + column)] = term;
    }
    BARRIER();

    $T values[PER_ITEM];
    u32 next = place;
    UNROLL for (u32 k = 0; k < PER_ITEM; ++k) {
      values[k] = IDENTITY;
      if (is_active) values[k] = tile[PADDED((part * PER_ITEM + k) * width + column)];
      if (k == 0 && part == 0 && has_carry) values[0] = combine(carry, values[0], &is_safe);
      if (k > 0 && next > 0) values[k] = combine(values[k > 0 ? k - 1 : 0], values[k], &is_safe);
      next = next + 1 == line ? 0 : next + 1;
    }
    scan_group(cells, values[PER_ITEM - 1], width, reach, &is_safe);
    carry = cells[(parts - 1) * width + column];
    has_carry = 1;

    UNROLL for (u32 k = 0; k < PER_ITEM; ++k) {
      if (is_active && place > 0 && place + k < line) values[k] = combine(cells[item - width], values[k], &is_safe);
      if (is_active) tile[PADDED((part * PER_ITEM + k) * width + column)] = values[k];
    }
    BARRIER();
    UNROLL for (u32 k = 0; k < PER_ITEM; ++k) {
      const u32 row = k * parts + part;
      if (s.writes_outputs && is_active && top + row < last) {
        output[p.offsets[1] + (top + row) * s.inner + left + column] = tile[PADDED(row * width + column)];
      }
    }
  }
  if (!s.writes_outputs && is_active && part == 0) totals[p.offsets[2] + number * s.inner + left + column] = carry;
  if (!is_safe) flag[p.offsets[3]] = s.mark;
}
