// The arguments of a kernel that walks an index space. `src/program/walk.cpp` packs them in this
// order. The file that includes this one has defined its `Schedule`.

// One axis, the lane axis, is cut into runs of `width` points, and its extent counts those runs. The
// points of a run are neighbours, or if it is STRIPED, as far apart as that axis has runs.
typedef struct {
  Count extents[AXES];
  Count reduced_rank;
  Count lane_axis;
  Count lane_extent;  // in points
  Count width;
  Count reduced;  // the runs that make up one result
  Count kept;     // the runs of results
} Space;

typedef struct {
  i64 offset;
  Index step;  // between the points of a run
  Index strides[AXES | 1];  // an odd number leaves no padding, whose size rusticl leaves out
} Operand;

typedef struct {
  u64 first_group;
  Space space;
  Schedule schedule;
  Operand operands[OPERANDS];
@sized  u64 length$n;
@scalar  $R scalar$n[$parts];
} Parameters;

#if PARAMETERS_IN_BUFFER
#define PARAMETERS GLOBAL const Parameters* RESTRICT parameters
#define p parameters[0]
#else
#define PARAMETERS const Parameters p
#endif

#define GROUP ((Count)(p.first_group + GROUP_ID))

typedef struct {
  Count coordinates[AXES];
  Count points;
} Run;

FUNCTION Count least(Count a, Count b) { return a < b ? a : b; }

// Finds a run from its numbers among the reduced and among the kept.
FUNCTION Run locate(Space space, Count reduced, Count kept) {
  Run run;
  Count rest = reduced, along_lanes = 0, gap = 0;
  UNROLL for (Count axis = 0; axis < AXES; ++axis) {
    if (axis == space.reduced_rank) rest = kept;
    const Count next = rest < space.extents[axis] ? 0 : rest / space.extents[axis];
    run.coordinates[axis] = rest - next * space.extents[axis];
    if (axis == space.lane_axis) {
      along_lanes = run.coordinates[axis];
      gap = space.extents[axis];
    }
    rest = next;
  }
  if (STRIPED) {
    run.points = 1;
    UNROLL for (Count lane = 1; lane < LANES; ++lane) run.points += along_lanes + lane * gap < space.lane_extent;
  } else {
    run.points = least(space.width, space.lane_extent - along_lanes * space.width);
  }
  return run;
}

FUNCTION i64 start_of(Run run, Operand operand) {
  Index travel = 0;
  UNROLL for (int axis = 0; axis < AXES; ++axis) {
    travel += (Index)run.coordinates[axis] * operand.strides[axis];
  }
  return operand.offset + travel;
}

#define START(slot) start_of(run, p.operands[slot])
#define STEP(slot) p.operands[slot].step
