// The team that factors one page of operand 0, whose elements are A(i, j). A mode above 1 is a number
// of cells of local memory, where the page stays between TAKE_PAGE and PUT_PAGE. Each sum has its
// terms in one order, whatever the team.
#define MOST_MEMBERS_DOWN 32
@include routines/team

#define FIND_PAGE() const i64 page = TEAM; LEAVE_IF_IDLE()

#if MODE > 1
// An odd distance between columns spreads a row over the banks.
#define A(i, j) cells[(i) + (j) * (m | 1)]
#define TAKE_PAGE()                                                         \
  SHARED $T cells[MODE];                                                    \
  SHARE(cell, 0, m * n) A(cell % m, cell / m) = AT(0, cell % m, cell / m);  \
  TEAM_BARRIER()
#define PUT_PAGE() SHARE(cell, 0, m * n) AT(0, cell % m, cell / m) = A(cell % m, cell / m)
#else
#define A(i, j) AT(0, i, j)
#define TAKE_PAGE()
#define PUT_PAGE()
#endif
