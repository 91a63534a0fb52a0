// Folds the inputs of each run of equal, sorted indices into its element. The first work-item of a
// short run takes its terms in order. A long run is folded as a tree, a launch for each level: the
// work-item at the run's start, and each at a multiple of FAN * step, takes in the partial results
// up to the next such multiple. The last launch has no such multiple, and writes the elements.
typedef struct {
  i64 room, step;
} Sizes;

@include items

#define FAN $scatter_fan
@fold #define COMBINE $fold_$T

KERNEL(const GLOBAL $T* input, GLOBAL $T* output, const GLOBAL i64* indices, const GLOBAL i64* order,
       GLOBAL $T* partials, const Parameters p) {
  if (ITEM >= p.items) return;
  input += p.offsets[0];
  output += p.offsets[1];
  indices += p.offsets[2];
  order += p.offsets[3];
  partials += p.offsets[4];
  const i64 index = indices[ITEM], step = p.sizes.step, reach = FAN * step;
  const int starts_run = ITEM == 0 || indices[ITEM - 1] != index, is_last = reach >= p.items;
  if (index < 0 || index >= p.sizes.room || !(starts_run || (ITEM & (reach - 1)) == 0)) return;

  if (starts_run && (ITEM + FAN >= p.items || indices[ITEM + FAN] != index)) {
    if (!is_last) return;
    $T total = output[index];
    for (i64 k = ITEM; k < p.items && indices[k] == index; ++k) total = COMBINE(total, input[order[k]]);
    output[index] = total;
    return;
  }
#define PARTIAL(k) (step == 1 ? input[order[k]] : partials[k])
  const i64 end = minimum_i64((ITEM | (reach - 1)) + 1, p.items);
  $T total = PARTIAL(ITEM);
  for (i64 k = (ITEM | (step - 1)) + 1; k < end && indices[k] == index; k += step) total = COMBINE(total, PARTIAL(k));
  if (is_last) {
    output[index] = COMBINE(output[index], total);
  } else {
    partials[ITEM] = total;
  }
}
