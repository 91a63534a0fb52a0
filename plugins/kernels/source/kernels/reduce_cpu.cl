// A reduction. Each work-item folds a chunk of the runs of a batch of results, into a row of vector
// totals. With several chunks to a result, it writes those to the workspace, and a second launch
// folds them in place of the program.
@include indices

typedef struct {
  Count batch;
  Count totals;  // vectors in the row; a power of two if the lane axis is reduced
  Count block;   // a floating sum is set aside after this many runs, so that its error grows slowly
  Count chunk;
  Count splits;  // chunks to a result
  Count second_stage;
} Schedule;
@include parameters

#define EACH_TOTAL ROLLED for (Count k = 0; k < p.schedule.totals; ++k)

@fold
FUNCTION void fold$n($V* total, $V value, int count) {
  const $V folded = $fold_$V(*total, value);
  if (count == LANES) {
    *total = folded;
  } else {
    *total = select_$V(less_u8x8(lane_numbers_u8x8(), (u8x8)count), folded, *total);
  }
}
#define FOLD_$n(value) fold$n(&total$n[done / LANES & wrap], value, count)
#define PARTIAL_$n(split) (GLOBAL $T*)(workspace + $partials) + (((split) * p.space.kept + result) * p.schedule.totals + k) * LANES
@end

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    GLOBAL u8* workspace, PARAMETERS) {
  const int lanes_are_reduced = p.space.lane_axis < p.space.reduced_rank;
  const Count wrap = lanes_are_reduced ? p.schedule.totals - 1 : ~(Count)0;
  const Count split = GROUP % p.schedule.splits;
  const Count first = split * p.schedule.chunk;
  const Count last = least(first + p.schedule.chunk, p.space.reduced);
  const Count first_result = GROUP / p.schedule.splits * p.schedule.batch;
  const Count last_result = least(first_result + p.schedule.batch, p.space.kept);
@fold  $V total$n[MAX_TOTALS];
@sum  $V aside$n[MAX_TOTALS];

  for (Count result = first_result; result < last_result; ++result) {
    EACH_TOTAL {
@fold      total$n[k] = $fold_identity_$V();
@sum      aside$n[k] = add_identity_$V();
    }
    Count steps = 0;
    for (Count number = first; number < last; ++number) {
      if (p.schedule.second_stage) {
@fold        EACH_TOTAL fold$n(&total$n[k], load_$V(PARTIAL_$n(number), 1, LANES), LANES);
      } else {
        const Run run = locate(p.space, number, result);
@include run_cpu
      }
      if (++steps < p.schedule.block && number + 1 < last) continue;
      steps = 0;
      EACH_TOTAL {
@sum        aside$n[k] = add_$V(aside$n[k], total$n[k]);
@sum        total$n[k] = number + 1 < last ? add_identity_$V() : aside$n[k];
      }
    }

    const Run run = locate(p.space, 0, result);
    if (p.schedule.splits > 1) {
@fold      EACH_TOTAL store_$V(PARTIAL_$n(split), 1, LANES, total$n[k]);
    } else if (lanes_are_reduced) {
@fold
      EACH_TOTAL if (k > 0) fold$n(&total$n[0], total$n[k], LANES);
      $T whole$n = lane_$V(total$n[0], 0);
      for (int lane = 1; lane < LANES; ++lane) whole$n = $fold_$T(whole$n, lane_$V(total$n[0], lane));
      b$n[START($n)] = whole$n;
@end
    } else {
      ROLLED for (i64 done = 0; done < (i64)run.points; done += LANES) {
        const int count = (int)least(run.points - done, LANES);
@fold        store_$V(b$n + START($n) + done * STEP($n), STEP($n), count, total$n[done / LANES]);
      }
    }
  }
}
