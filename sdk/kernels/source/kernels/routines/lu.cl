// A team eliminates one page, with partial pivoting. Each member finds the pivot for itself.
#define OWN_SIZES
@include routines/page_team

#define ORDER(i) AT(1, i, 0)

KERNEL(GLOBAL $T* b0, GLOBAL i32* b1, GLOBAL i32* b2, const Parameters p) {
  FIND_PAGE();
  const i32 m = (i32)OF(0).rows, n = (i32)OF(0).columns;
  TAKE_PAGE();
  SHARE(i, 0, m) ORDER(i) = i;
  i32 info = 0;
  for (i32 k = 0; k < minimum_i32(m, n); ++k) {
    i32 best = k;
    $T pivot = A(k, k);
    for (i32 i = k + 1; i < m; ++i) {
      const $T candidate = A(i, k);
      if (taxicab_$T(candidate) > taxicab_$T(pivot)) {
        best = i;
        pivot = candidate;
      }
    }
    const int is_zero = taxicab_$T(pivot) == 0;
    if (is_zero && info == 0) info = k + 1;
    TEAM_BARRIER();
    if (best != k) {
      SHARE(j, 0, n) {
        const $T value = A(best, j);
        A(best, j) = A(k, j);
        A(k, j) = value;
      }
      if (MEMBER == 0) {
        const i32 row = ORDER(best);
        ORDER(best) = ORDER(k);
        ORDER(k) = row;
      }
    }
    TEAM_BARRIER();
    if (!is_zero) SHARE(i, k + 1, m) A(i, k) = divide_$T(A(i, k), pivot);
    TEAM_BARRIER();
    if (!is_zero) SHARE_COLUMNS(j, k + 1, n) {
      const $T above = A(k, j);
      SHARE_ROWS(i, k + 1, m) A(i, j) = minus_product_$T(A(i, j), A(i, k), above);
    }
    TEAM_BARRIER();
  }
  PUT_PAGE();
  if (MEMBER == 0) AT(2, 0, 0) = info;
}
