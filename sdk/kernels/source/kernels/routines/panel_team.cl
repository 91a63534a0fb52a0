// A panel is a tall, narrow block: operand 0, whose elements are A(i, j). Each team has a run of its
// rows, and the first has all those of the diagonal. Groups cannot wait for each other, so there is
// a launch for each column, and one more. The launch for column k finishes it, and then each team
// writes a report on column k + 1, which all teams read in the next launch. The first team adds a
// copy of the diagonal's row, since it will change that row while the others need it.
//
// The file that includes this one has defined `Pooled` and `combine`.
#define OWN_SIZES i64 run, teams, column, first;
#define MOST_MEMBERS_DOWN 16
@include routines/team

#define A(i, j) AT(0, i, j)
#define REPORT(j, team) AT(1, j, team)
#define NEXT_REPORT(j) AT(2, j, team)
#define DIAGONAL_ROW(j) AT(1, j, teams)
#define NEXT_DIAGONAL_ROW(j) AT(2, j, teams)

// The team has the rows from `top` to `bottom`. Those from `below` on lie under the diagonal of column k.
#define FIND_ROWS()                                                                              \
  LEAVE_IF_IDLE();                                                                               \
  const i32 page = 0, team = (i32)TEAM, teams = (i32)p.sizes.teams;                              \
  const i32 k = (i32)p.sizes.column, n = (i32)OF(0).columns, top = team * (i32)p.sizes.run;      \
  const i32 below = maximum_i32(top, k + 1), bottom = (i32)minimum_i64(top + p.sizes.run, OF(0).rows)

// Gives each member the combination of all their values, in the same order on every run.
#if MODE == 0
#define PREPARE_TO_POOL()
#define POOL(own) (own)
#else
#define PREPARE_TO_POOL() SHARED Pooled pooled[MEMBERS]
#define POOL(own) pool(pooled, own)

FUNCTION Pooled pool(LOCAL Pooled* cells, Pooled own) {
  BARRIER();
  cells[MEMBER] = own;
  for (i32 gap = MEMBERS / 2; gap > 0; gap /= 2) {
    BARRIER();
    if (MEMBER < gap) cells[MEMBER] = combine(cells[MEMBER], cells[MEMBER + gap]);
  }
  BARRIER();
  return cells[0];
}
#endif
