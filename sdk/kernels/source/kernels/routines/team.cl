// The work-items that factor a matrix, or some of its rows, together. In mode 0 a team is one
// work-item, and otherwise a group. The file that includes this one has defined MOST_MEMBERS_DOWN.
@include routines/matrices

#if MODE == 0
#define TEAM ITEM
#define MEMBERS 1
#define MEMBER 0
#define TEAM_MEMORY
#define TEAM_BARRIER()
#define LEAVE_IF_IDLE() if (TEAM >= p.items) return
#else
#define TEAM GROUP
#define MEMBERS GROUP_SIZE
#define MEMBER ((i32)LOCAL_ID)
#define TEAM_MEMORY SHARED
#define TEAM_BARRIER() GLOBAL_BARRIER();
#define LEAVE_IF_IDLE()
#endif

#define SHARE(i, first, end) for (i32 i = (first) + MEMBER; i < (end); i += MEMBERS)

// A block, shared both ways. Neighbours take neighbouring rows.
#define MEMBERS_DOWN (MEMBERS < MOST_MEMBERS_DOWN ? MEMBERS : MOST_MEMBERS_DOWN)
#define SHARE_COLUMNS(j, first, end) for (i32 j = (first) + MEMBER / MEMBERS_DOWN; j < (end); j += MEMBERS / MEMBERS_DOWN)
#define SHARE_ROWS(i, first, end) for (i32 i = (first) + MEMBER % MEMBERS_DOWN; i < (end); i += MEMBERS_DOWN)
