// A map over records, such as the x, y and z of 3 x N points. A work-item that read its own fields
// would share each sector with its neighbours' other fields. So the group moves its records whole,
// through local memory.
@include indices

typedef struct {
  Count unused;
} Schedule;
@include parameters

// Runs `move` on each field of each of the group's records, with neighbours on neighbouring fields.
#define EACH_FIELD(length, move)                                                   \
  UNROLL for (u32 pass = 0; pass < length; ++pass) {                               \
    const u32 cell = pass * GROUP_SIZE + LOCAL_ID;                                 \
    const u32 record = cell / length, field = cell % length;                       \
    if (first + record < p.space.kept) {                                           \
      const Run run = locate(p.space, 0, first + record);                          \
      move;                                                                        \
    }                                                                              \
  }

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    PARAMETERS) {
  // An odd pitch spreads one field of a warp's records over the banks.
@record  SHARED $T records$n[GROUP_SIZE][$length | 1];
  const Count first = GROUP * GROUP_SIZE;
@loaded_record  EACH_FIELD($length, records$n[record][field] = b$n[START($n) + field])
  GLOBAL_BARRIER();  // a store may overwrite what another work-item has loaded

@field #define ELEMENT_$n records$head[LOCAL_ID][$field]
@unstaged #define ELEMENT_$n b$n[START($n)]
  if (first + LOCAL_ID < p.space.kept) {
    const Run run = locate(p.space, 0, first + LOCAL_ID);
@include point_gpu
  }

  GLOBAL_BARRIER();
@stored_record  EACH_FIELD($length, b$n[START($n) + field] = records$n[record][field])
}
