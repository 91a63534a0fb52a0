// A group keeps as many copies of its bins as fit in BIN_CELLS of local memory, and one work-item owns
// each copy. At each step all work-items compute a point, and then the owners share those points.
// So the time does not depend on how crowded a bin is. With no cells, the set is the only copy.
@include bins

#define NO_BIN 0xffff
#define EACH_CELL(cell, count) for (u32 cell = item; cell < (count); cell += GROUP_SIZE)

@fold
#define BIN_$n(value, bin) terms$n[item] = value, places$n[item] = (u64)(bin) < p.length$n ? (u16)(bin) : NO_BIN
#if BIN_CELLS
#define COPY_$n(copy, bin) cells$n[(bin) * copies$n + (copy)]
#else
#define COPY_$n(copy, bin) SET_$n(GROUP, bin)
#endif
@end

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    GLOBAL u8* workspace, PARAMETERS) {
@fold  SHARED $T terms$n[GROUP_SIZE];
@fold  SHARED u16 places$n[GROUP_SIZE];
#if BIN_CELLS
@fold  SHARED $T cells$n[BIN_CELLS];
#endif
@include bins_merge
  const u32 item = LOCAL_ID;
@fold
  const u32 bins$n = (u32)p.length$n, copies$n = BIN_CELLS ? (u32)least(BIN_CELLS / bins$n, GROUP_SIZE) : 1;
  EACH_CELL(cell, bins$n * copies$n) COPY_$n(cell % copies$n, cell / copies$n) = $fold_identity_$T();
@end
  GLOBAL_BARRIER();

  const Count first = GROUP * p.schedule.stretch, last = least(first + p.schedule.stretch, p.space.reduced);
  for (Count start = first; start < last; start += GROUP_SIZE) {
    const u32 points = (u32)least(last - start, GROUP_SIZE);
    if (item < points) {
      const Run run = locate(p.space, start + item, 0);
$passes
    }
    BARRIER();
@fold
    if (item < copies$n) for (u32 point = item; point < points; point += copies$n) {
      const u32 bin = places$n[point];
      if (bin != NO_BIN) COPY_$n(item, bin) = $fold_$T(COPY_$n(item, bin), terms$n[point]);
    }
@end
    BARRIER();
  }

#if BIN_CELLS
  for (u32 gap = GROUP_SIZE / 2; gap > 0; gap /= 2) {
@fold
    if (gap < copies$n) EACH_CELL(cell, bins$n * gap) {
      const u32 copy = cell % gap, bin = cell / gap;
      if (copy + gap < copies$n) COPY_$n(copy, bin) = $fold_$T(COPY_$n(copy, bin), COPY_$n(copy + gap, bin));
    }
@end
    BARRIER();
  }
@fold  EACH_CELL(bin, bins$n) SET_$n(GROUP, bin) = COPY_$n(0, bin);
#endif
}
