// Eliminates one column of a panel, with partial pivoting. A team's report is a copy of its best row
// for the next pivot. The panel starts at row `first` of its matrix.
typedef struct {
  $R size;
  i32 place;
} Pooled;

// The larger candidate, or the earlier of equals.
FUNCTION Pooled combine(Pooled a, Pooled b) {
  return b.size > a.size || (b.size == a.size && b.place < a.place) ? b : a;
}

// A NaN counts as zero, so that any two candidates have an order.
FUNCTION Pooled candidate($T value, i32 place) {
  const Pooled made = {maximum_$R(taxicab_$T(value), 0), place};
  return made;
}
@include routines/panel_team

#define REPORTED_ROW(team) AT(3, team, 0)
#define SWAP(k) AT(4, k, 0)
#define ORDER(i) AT(5, i, 0)
#define INFO AT(6, 0, 0)

KERNEL(GLOBAL $T* b0, const GLOBAL $T* b1, GLOBAL $T* b2, GLOBAL i32* b3, GLOBAL i32* b4,
       GLOBAL i32* b5, GLOBAL i32* b6, const Parameters p) {
  PREPARE_TO_POOL();
  FIND_ROWS();
  const Pooled none = {-1, 0};
  if (k < 0 && p.sizes.first == 0) {
    SHARE(i, top, bottom) ORDER(i) = i;
    if (team == 0 && MEMBER == 0) INFO = 0;
  }
  if (k >= 0) {
    Pooled best = none;
    SHARE(other, 0, teams) best = combine(best, candidate(REPORT(k, other), other));
    const i32 winner = POOL(best).place;
    const $T pivot = REPORT(k, winner);
    const int is_zero = taxicab_$T(pivot) == 0;
    if (team == winner) {
      const i32 row = REPORTED_ROW(team);
      SHARE(j, 0, n) A(row, j) = DIAGONAL_ROW(j);
      if (MEMBER == 0) {
        const i32 origin = ORDER(row);
        ORDER(row) = ORDER(k);
        ORDER(k) = origin;
        SWAP(k) = row + 1;
        if (is_zero && INFO == 0) INFO = (i32)p.sizes.first + k + 1;
      }
    }
    if (team == 0) SHARE(j, 0, n) A(k, j) = REPORT(j, winner);
    TEAM_BARRIER();
    if (!is_zero) SHARE(i, below, bottom) A(i, k) = divide_$T(A(i, k), pivot);
    TEAM_BARRIER();
    if (!is_zero) SHARE_COLUMNS(j, k + 1, n) {
      const $T above = REPORT(j, winner);
      SHARE_ROWS(i, below, bottom) A(i, j) = minus_product_$T(A(i, j), A(i, k), above);
    }
    TEAM_BARRIER();
  }
  if (k + 1 == n) return;
  Pooled best = none;
  SHARE(i, below, bottom) best = combine(best, candidate(A(i, k + 1), i));
  const i32 row = POOL(best).place;
  if (MEMBER == 0) REPORTED_ROW(team) = row;
  SHARE(j, 0, n) NEXT_REPORT(j) = A(row, j);
  if (team == 0) SHARE(j, 0, n) NEXT_DIAGONAL_ROW(j) = A(k + 1, j);
}
