// A map in which each work-item takes one point, and some operands are fields of records.
@include indices

typedef struct {
  Count unused;
} Schedule;
@include parameters

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    PARAMETERS) {
@record  SHARED $T records$n[GROUP_SIZE][$pitch];
  const Count first = GROUP * GROUP_SIZE, points = p.space.kept - first;
#define RUN_OF(item) locate(p.space, 0, first + (item))
@include run_records
}
