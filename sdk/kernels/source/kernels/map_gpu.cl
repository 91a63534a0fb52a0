// A map in which each work-item takes one run, so that neighbours touch neighbouring memory.
@include indices

typedef struct {
  Count unused;
} Schedule;
@include parameters

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    PARAMETERS) {
@record  SHARED $T records$n[GROUP_SIZE][$pitch];
  const Count first = GROUP * GROUP_SIZE;
#define RUN_OF(item) locate(p.space, 0, first + (item))
#if HAS_RECORDS
  const Count points = p.space.kept - first;
@include run_records
#else
  if (first + LOCAL_ID >= p.space.kept) return;
  const Run run = RUN_OF(LOCAL_ID);
@include run_gpu
#endif
}
