// A reduction. A team of work-items folds a chunk of the runs of one result, and combines its
// members' totals in a tree. With several chunks to a result, the teams write partial results to
// the workspace, and a second launch folds those in place of the program.
@include indices

typedef struct {
  Count members;  // of a team: a power of two
  Count spacing;  // of its members in the group: 1, or the number of teams
  Count chunk;
  Count splits;  // chunks to a result
  Count second_stage;
  Count done;  // the runs that earlier launches have folded into the results
} Schedule;
@include parameters

#define EACH_LANE UNROLL for (int lane = 0; lane < LANES; ++lane)
// A floating sum is set aside after this many steps, so that its error grows slowly.
#define BLOCK 128

@fold #define FOLD_$n(value) if (lane < count) total$n[lane] = $fold_$T(total$n[lane], value)
@fold #define PARTIAL_$n(split) ((GLOBAL $T*)(workspace + $partials))[((split) * p.space.kept + result) * LANES + lane]

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    GLOBAL u8* workspace, PARAMETERS) {
@record  SHARED $T records$n[GROUP_SIZE][$pitch];
@fold  SHARED $T shared$n[LANES][GROUP_SIZE];
  const u32 item = LOCAL_ID, members = (u32)p.schedule.members, spacing = (u32)p.schedule.spacing;
  const u32 teams = GROUP_SIZE / members, member = item / spacing % members;
  const Count blocks = (p.space.kept + teams - 1) / teams, split = GROUP / blocks;
  const Count result = GROUP % blocks * teams + (spacing == 1 ? item / members : item % spacing);
  const Count first = p.schedule.done + split * p.schedule.chunk;
  const Count last = result < p.space.kept ? least(first + p.schedule.chunk, p.space.reduced) : 0;

$passes
}
