// A pass of reduce_gpu.cl over all the points of its results.
{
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
  for (Count start = first; start < last; start += members) {
    const Count number = start + member;
    if (p.schedule.second_stage && number < last) {
@fold      EACH_LANE total$n[lane] = $fold_$T(total$n[lane], PARTIAL_$n(number));
    }
#if HAS_RECORDS  // and so the group is one team
    const Count points = p.schedule.second_stage ? 0 : last - start;
    const int lane = 0, count = 1;
#define RUN_OF(item) locate(p.space, start + (item), result)
@include run_records
#else
    if (!p.schedule.second_stage && number < last) {
      const Run run = locate(p.space, number, result);
@include run_gpu
    }
#endif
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
