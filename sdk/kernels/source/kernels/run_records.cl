// Runs the program on RUN_OF(LOCAL_ID), which is one point, for the first `points` work-items. All of
// the group must come here together.
//
// Some operands are the fields of records, such as the x, y and z of 3 x N points. A work-item that
// read its own fields would share each sector with its neighbours' other fields. So the group moves
// its records whole, through local memory.
#define EACH_FIELD(length, move)                             \
  UNROLL for (u32 pass = 0; pass < length; ++pass) {         \
    const u32 cell = pass * GROUP_SIZE + LOCAL_ID;           \
    const u32 record = cell / length, field = cell % length; \
    if (record < points) {                                   \
      const Run run = RUN_OF(record);                        \
      move;                                                  \
    }                                                        \
  }
@field #define ELEMENT_$n records$head[LOCAL_ID][$field]
@unstaged #define ELEMENT_$n b$n[START($n)]

@loaded_record EACH_FIELD($length, records$n[record][field] = b$n[START($n) + field])
GLOBAL_BARRIER();  // a store may overwrite what another work-item has loaded
if (LOCAL_ID < points) {
  const Run run = RUN_OF(LOCAL_ID);
@include point_gpu
}
GLOBAL_BARRIER();
@stored_record EACH_FIELD($length, b$n[START($n) + field] = records$n[record][field])
