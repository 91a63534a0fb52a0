// A group takes a span of the mask. The first launch counts what is true in it. The second adds up the
// counts before its own, and then, a tile at a time, lists the places that are true and copies from
// those, so that its writes lie side by side.
typedef struct {
  i64 count, span, room, writes_outputs;
} Sizes;

@include items
@include primitives/picked

#define PER_ITEM $mask_share
#define TILE (GROUP_SIZE * PER_ITEM)

typedef i64 Scanned;
FUNCTION i64 combine(i64 a, i64 b, int* is_safe) { return a + b; }

@include primitives/group_scan

KERNEL(const GLOBAL $T* input, GLOBAL $T* output, const GLOBAL logical* mask, GLOBAL i64* counts,
       const Parameters p) {
  SHARED i64 cells[GROUP_SIZE];
  SHARED logical truths[TILE];
  SHARED u16 places[TILE];
  const Sizes s = p.sizes;
  const u32 item = LOCAL_ID;
  const i64 first = GROUP * s.span, last = minimum_i64(first + s.span, s.count);
  mask += p.offsets[2];
  counts += p.offsets[3];

  i64 share = 0;
  if (s.writes_outputs) {
    for (i64 group = item; group < GROUP; group += GROUP_SIZE) share += counts[group];
  } else {
    for (i64 k = first + item; k < last; k += GROUP_SIZE) share += mask[k];
  }
  scan_group(cells, share, 1, item, 0);
  i64 next = cells[GROUP_SIZE - 1];
  if (!s.writes_outputs && item == 0) counts[GROUP] = next;

  for (i64 start = first; s.writes_outputs && start < last && next < s.room; start += TILE) {
    for (u32 k = item; k < TILE; k += GROUP_SIZE) truths[k] = start + k < last ? mask[start + k] : 0;
    BARRIER();
    u32 own = 0;
    UNROLL for (u32 k = 0; k < PER_ITEM; ++k) own += truths[item * PER_ITEM + k];
    scan_group(cells, own, 1, item, 0);
    u32 rank = (u32)cells[item] - own;
    const i64 found = minimum_i64(cells[GROUP_SIZE - 1], s.room - next);
    UNROLL for (u32 k = 0; k < PER_ITEM; ++k) {
      if (truths[item * PER_ITEM + k]) places[rank++] = (u16)(item * PER_ITEM + k);
    }
    BARRIER();
    for (u32 k = item; k < found; k += GROUP_SIZE) output[p.offsets[1] + next + k] = PICKED(start + places[k]);
    next += found;
  }
}
