// A reduction of short lines, which would leave most of a team idle. A group takes as many whole
// lines as its tile holds. It runs the program on their points in order, and leaves the terms in
// local memory. Then one work-item folds each line, from its first term to its last.
@include indices

typedef struct {
  Count lines;  // to a group
} Schedule;
@include parameters

@unstaged #define ELEMENT_$n b$n[START($n)]
// An odd pitch spreads the lines over the banks.
#define CELL(line, number) ((line) * (length | 1) + (number))
@fold #define FOLD_$n(value) terms$n[CELL(line, number)] = value

KERNEL(
@buffer    $const GLOBAL $T* b$n,
    GLOBAL u8* workspace, PARAMETERS) {
@fold  SHARED $T terms$n[TILE_CELLS];
  const Count first = GROUP * p.schedule.lines;
  const u32 lines = (u32)least(p.schedule.lines, p.space.kept - first), length = (u32)p.space.reduced;

$passes
}
