// All that a later launch of bins.cl does. A work-item merges one bin of some sets.
if (p.schedule.sets > 0) {
  const Count item = GROUP * GROUP_SIZE + LOCAL_ID;
  const Count bin = item % p.schedule.pitch, set = item / p.schedule.pitch;
@fold
  if (bin < p.length$n && set < p.schedule.merged_sets) {
    $T total = SET_$n(set, bin);
    for (Count other = set + p.schedule.merged_sets; other < p.schedule.sets; other += p.schedule.merged_sets) {
      total = $fold_$T(total, SET_$n(other, bin));
    }
    if (p.schedule.merged_sets > 1) {
      SET_$n(set, bin) = total;
    } else {
      b$n[p.operands[$n].offset + bin] = total;
    }
  }
@end
  return;
}
