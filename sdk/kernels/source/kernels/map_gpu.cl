// A map in which each work-item takes one run, so that neighbours touch neighbouring memory.
@include indices

typedef struct {
  Count unused;
} Schedule;
@include parameters

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    PARAMETERS) {
  const Count item = GROUP * GROUP_SIZE + LOCAL_ID;
  if (item >= p.space.kept) return;
  const Run run = locate(p.space, 0, item);
@include run_gpu
}
