// A work-item takes one input. Unless the indices are distinct they have been sorted, and `order`
// has the input of each; then the first or the last of equal indices acts for them all.
typedef struct {
  i64 room;
} Sizes;
@include items

KERNEL(const GLOBAL $T* input, GLOBAL $T* output, const GLOBAL i64* indices,
       const GLOBAL i64* order, const Parameters p) {
  if (ITEM >= p.items) return;
  input += p.offsets[0];
  output += p.offsets[1];
  indices += p.offsets[2];
  order += p.offsets[3];
  const i64 index = indices[ITEM];
  if (index < 0 || index >= p.sizes.room) return;
#if MODE == 0  // AP_SCATTER_LAST
  if (ITEM + 1 == p.items || indices[ITEM + 1] != index) output[index] = input[order[ITEM]];
#elif MODE == 1  // AP_SCATTER_DISTINCT
  output[index] = input[ITEM];
#else
  if (ITEM > 0 && indices[ITEM - 1] == index) return;
  $T total = output[index];
@fold  for (i64 k = ITEM; k < p.items && indices[k] == index; ++k) total = $fold_$T(total, input[order[k]]);
  output[index] = total;
#endif
}
