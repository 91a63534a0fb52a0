// Folds into bins. In the first launch each group fills a set of bins of its own, in the workspace,
// so nothing is atomic and the order of a sum is fixed. Each later launch merges those sets into
// fewer, and the last one writes the result.
@include indices

typedef struct {
  Count stretch;  // the runs of a group
  Count pitch;    // from one set to the next
  Count sets;     // that are left to merge; 0 in the first launch
  Count merged_sets;
} Schedule;
@include parameters

@fold #define SET_$n(set, bin) ((GLOBAL $T*)(workspace + $partials))[(set) * p.schedule.pitch + (Count)(bin)]
