// Reflects one column of a panel, and adds a column to the triangle T for which all the panel's
// reflections together are I - V T V'.
//
// Let x be what lies under the next diagonal element. A team reports the size of its part of x, and
// that part's product with each column, over the size, so that no product leaves the range.
typedef $R Pooled;
FUNCTION Pooled combine(Pooled a, Pooled b) { return a + b; }
@include routines/panel_team
@include routines/reflection

#define TRIANGLE(i, j) AT(3, i, j)
#define REPORTED_SIZE(team) real_$T(REPORT(n, team))

// The nearest size that is a normal number, and whose reciprocal is one.
FUNCTION $R bounded($R size) {
  return minimum_$R(maximum_$R(size, ($R)least_normal_$R), ($R)(1 / least_normal_$R));
}

// Sets sums[j], for each column j, to the sum of `term` over `i`.
#define SUM_EACH_COLUMN(i, first, end, term)                                      \
  SHARE_COLUMNS(j, 0, n) {                                                        \
    $T sum = lifted_$T(0);                                                        \
    SHARE_ROWS(i, first, end) sum = add_$T(sum, term);                            \
    parts[MEMBER % MEMBERS_DOWN][j] = sum;                                        \
  }                                                                               \
  TEAM_BARRIER();                                                                 \
  SHARE(j, 0, n) {                                                                \
    $T sum = parts[0][j];                                                         \
    for (i32 part = 1; part < MEMBERS_DOWN; ++part) sum = add_$T(sum, parts[part][j]); \
    sums[j] = sum;                                                                \
  }                                                                               \
  TEAM_BARRIER()

KERNEL(GLOBAL $T* b0, const GLOBAL $T* b1, GLOBAL $T* b2, GLOBAL $T* b3, const Parameters p) {
  TEAM_MEMORY $T parts[MEMBERS_DOWN][$panel_width + 1];  // an odd distance, for the banks
  TEAM_MEMORY $T sums[$panel_width];
  TEAM_MEMORY $T along[$panel_width];  // v' times each column
  PREPARE_TO_POOL();
  FIND_ROWS();
  if (k >= 0) {
    const $T head = DIAGONAL_ROW(k);
    $R size = 0;
    SHARE(other, 0, teams) size += REPORTED_SIZE(other);
    size = POOL(size) + abs_$R(imag_$T(head));
    const int reflects = size != 0;
    const $R shrink = 1 / bounded(size + abs_$R(real_$T(head)));
    SUM_EACH_COLUMN(other, 0, teams, scaled_$T(REPORT(j, other), shrink * bounded(REPORTED_SIZE(other))));
    const $R squares = squared_$T(scaled_$T(head, shrink)) + real_$T(sums[k]) * shrink;
    const Reflection reflection = reflection_of(head, sqrt_$R(squares) / shrink, reflects);
    if (reflects) {
      const $T shrunk_gap = conj_$T(scaled_$T(reflection.gap, shrink));
      SHARE(j, 0, n) along[j] = add_$T(DIAGONAL_ROW(j), divide_$T(sums[j], shrunk_gap));
      SHARE(i, below, bottom) A(i, k) = divide_$T(A(i, k), reflection.gap);
    }
    TEAM_BARRIER();
    if (reflects) SHARE_COLUMNS(j, k + 1, n) {
      const $T amount = times_$T(conj_$T(reflection.scale), along[j]);
      if (team == 0 && MEMBER % MEMBERS_DOWN == 0) A(k, j) = subtract_$T(A(k, j), amount);
      SHARE_ROWS(i, below, bottom) A(i, j) = minus_product_$T(A(i, j), A(i, k), amount);
    }
    if (team == 0) SHARE(i, 0, n) {
      $T sum = lifted_$T(i == k ? 1 : 0);
      if (reflects) for (i32 j = i; j < k; ++j) sum = minus_product_$T(sum, TRIANGLE(i, j), conj_$T(along[j]));
      TRIANGLE(i, k) = times_$T(reflection.scale, sum);
      if (reflects && i == k) A(k, k) = lifted_$T(reflection.diagonal);
    }
    TEAM_BARRIER();
  }
  if (k + 1 == n) return;
  const i32 next_below = maximum_i32(top, k + 2);
  $R size = 0;
  SHARE(i, next_below, bottom) size += taxicab_$T(A(i, k + 1));
  size = POOL(size);
  const $R shrink = 1 / bounded(size);
  SUM_EACH_COLUMN(i, next_below, bottom, times_$T(conj_$T(scaled_$T(A(i, k + 1), shrink)), A(i, j)));
  SHARE(j, 0, n) NEXT_REPORT(j) = sums[j];
  if (MEMBER == 0) NEXT_REPORT(n) = lifted_$T(size);
  if (team == 0) SHARE(j, 0, n) NEXT_DIAGONAL_ROW(j) = A(k + 1, j);
}
