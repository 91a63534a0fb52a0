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
@fold  SHARED $T shared$n[LANES][GROUP_SIZE];
  const u32 item = LOCAL_ID, members = (u32)p.schedule.members, spacing = (u32)p.schedule.spacing;
  const u32 teams = GROUP_SIZE / members, member = item / spacing % members;
  const Count blocks = (p.space.kept + teams - 1) / teams, split = GROUP / blocks;
  const Count result = GROUP % blocks * teams + (spacing == 1 ? item / members : item % spacing);
  const Count first = p.schedule.done + split * p.schedule.chunk;
  const Count last = result < p.space.kept ? least(first + p.schedule.chunk, p.space.reduced) : 0;

@fold  $T total$n[LANES];
@fold  EACH_LANE total$n[lane] = $fold_identity_$T();
  if (p.schedule.done > 0 && result < p.space.kept) {
    const Run run = locate(p.space, 0, result);
    EACH_LANE if (lane < (int)run.points) {
@fold      total$n[lane] = b$n[START($n) + (Index)lane * STEP($n)];
    }
  }
@sum  $T aside$n[LANES];
@sum  EACH_LANE aside$n[lane] = add_identity_$T();
  u32 steps = 0;
  for (Count number = first + member; number < last; number += members) {
    if (p.schedule.second_stage) {
@fold      EACH_LANE total$n[lane] = $fold_$T(total$n[lane], PARTIAL_$n(number));
    } else {
      const Run run = locate(p.space, number, result);
@include run_gpu
    }
    if (++steps % BLOCK == 0) {
@sum      EACH_LANE aside$n[lane] = add_$T(aside$n[lane], total$n[lane]);
@sum      EACH_LANE total$n[lane] = add_identity_$T();
    }
  }
@sum  EACH_LANE total$n[lane] = add_$T(aside$n[lane], total$n[lane]);
@fold  EACH_LANE shared$n[lane][item] = total$n[lane];

  for (u32 gap = members / 2; gap > 0; gap /= 2) {
    BARRIER();
    if (member < gap) {
      const u32 other = item + gap * spacing;
@fold      EACH_LANE shared$n[lane][item] = $fold_$T(shared$n[lane][item], shared$n[lane][other]);
    }
  }

  if (member == 0 && result < p.space.kept) {
    const Run run = locate(p.space, 0, result);
    if (p.schedule.splits > 1) {
@fold      EACH_LANE PARTIAL_$n(split) = shared$n[lane][item];
    } else if (p.space.lane_axis < p.space.reduced_rank) {
@fold      $T whole$n = shared$n[0][item];
@fold      EACH_LANE if (lane > 0) whole$n = $fold_$T(whole$n, shared$n[lane][item]);
@fold      b$n[START($n)] = whole$n;
    } else {
      EACH_LANE if (lane < (int)run.points) {
@fold        b$n[START($n) + (Index)lane * STEP($n)] = shared$n[lane][item];
      }
    }
  }
}
