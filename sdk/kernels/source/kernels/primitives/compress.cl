// A work-item takes one chunk. `ends` has where the outputs of each chunk end.
typedef struct {
  i64 count, chunk, room;
} Sizes;
@include items
@include primitives/picked

KERNEL(const GLOBAL $T* input, GLOBAL $T* output, const GLOBAL logical* mask,
       const GLOBAL u64* ends, const Parameters p) {
  if (ITEM >= p.items) return;
  const i64 first = ITEM * p.sizes.chunk, last = minimum_i64(first + p.sizes.chunk, p.sizes.count);
  i64 next = ITEM == 0 ? 0 : ends[p.offsets[3] + ITEM - 1];
  for (i64 k = first; k < last && next < p.sizes.room; ++k) {
    if (mask[p.offsets[2] + k]) output[p.offsets[1] + next++] = PICKED(k);
  }
}
