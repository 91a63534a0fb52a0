// The team that factors one page of operand 0, whose elements are A(i, j). In mode 0 it is one
// work-item, and otherwise a group. A mode above 1 is a number of cells of local memory, where the
// page stays between TAKE_PAGE and PUT_PAGE. Each sum has its terms in one order, whatever the team.
@include routines/matrices

#if MODE == 0
#define MEMBERS 1
#define MEMBER 0
#define TEAM_BARRIER()
#define FIND_PAGE() const i64 page = ITEM; if (page >= p.items) return
#else
#define MEMBERS GROUP_SIZE
#define MEMBER ((i32)LOCAL_ID)
#define TEAM_BARRIER() GLOBAL_BARRIER();
#define FIND_PAGE() const i64 page = GROUP
#endif

#define SHARE(i, first, end) for (i32 i = (first) + MEMBER; i < (end); i += MEMBERS)

// All that lies below and to the right of a corner. Neighbours take neighbouring rows.
#define MEMBERS_DOWN (MEMBERS < 32 ? MEMBERS : 32)
#define SHARE_COLUMNS(j, first) for (i32 j = (first) + MEMBER / MEMBERS_DOWN; j < n; j += MEMBERS / MEMBERS_DOWN)
#define SHARE_ROWS(i, first) for (i32 i = (first) + MEMBER % MEMBERS_DOWN; i < m; i += MEMBERS_DOWN)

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
