// A group is one work-item, which folds straight into its set.
@include bins

@fold
#define FOLD_$n(value, bin) if ((u64)(bin) < p.length$n) SET_$n(set, bin) = $fold_$T(SET_$n(set, bin), value)
#define BIN_$n(value, bin) for (int lane = 0; lane < count; ++lane) FOLD_$n(lane_$V(value, lane), lane_i64x8(bin, lane))
@end

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    GLOBAL u8* workspace, PARAMETERS) {
@include bins_merge
  const Count set = GROUP, first = set * p.schedule.stretch;
  const Count last = least(first + p.schedule.stretch, p.space.reduced);
@fold  for (Count bin = 0; bin < p.length$n; ++bin) SET_$n(set, bin) = $fold_identity_$T();
  for (Count number = first; number < last; ++number) {
    const Run run = locate(p.space, number, 0);
$passes
  }
}
