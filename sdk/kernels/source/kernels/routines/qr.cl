// A team factors one page by reflections, whose vectors stay below the diagonal. Each member works
// out each reflection for itself, and applies it to its share of the columns.
#define OWN_SIZES
@include routines/page_team
@include routines/reflection

#define SCALE(k) AT(2, k, 0)
#define BELOW for (i32 i = k + 1; i < m; ++i)

// Q is made in place of the vectors, where the page is or else in its own operand.
#if MODE > 1
#define Q(i, j) A(i, j)
#else
#define Q(i, j) AT(1, i, j)
#endif

// Of column j of a matrix, whose column k has the vector.
#define REFLECT(M, scale)                                           \
  {                                                                 \
    $T along = M(k, j);                                             \
    BELOW along = plus_product_$T(along, conj_$T(M(i, k)), M(i, j)); \
    along = times_$T(scale, along);                                 \
    M(k, j) = subtract_$T(M(k, j), along);                          \
    BELOW M(i, j) = minus_product_$T(M(i, j), M(i, k), along);      \
  }

KERNEL(GLOBAL $T* b0, GLOBAL $T* b1, GLOBAL $T* b2, const Parameters p) {
  FIND_PAGE();
  const i32 m = (i32)OF(0).rows, n = (i32)OF(0).columns, reflections = minimum_i32(m, n);
  TAKE_PAGE();
  for (i32 k = 0; k < reflections; ++k) {
    const $T head = A(k, k);
    $R size = abs_$R(imag_$T(head));
    BELOW size += taxicab_$T(A(i, k));
    const int reflects = size != 0;
    size += abs_$R(real_$T(head));
    $R squares = squared_$T(shrunk_$T(head, size));  // scaled, so that they stay in range
    BELOW squares += squared_$T(shrunk_$T(A(i, k), size));
    const Reflection reflection = reflection_of(head, size * sqrt_$R(squares), reflects);
    TEAM_BARRIER();
    if (MEMBER == 0) SCALE(k) = reflection.scale;
    if (reflects) {
      if (MEMBER == 0) A(k, k) = lifted_$T(reflection.diagonal);
      SHARE(i, k + 1, m) A(i, k) = divide_$T(A(i, k), reflection.gap);
    }
    TEAM_BARRIER();
    if (reflects) SHARE(j, k + 1, n) REFLECT(A, conj_$T(reflection.scale))
    TEAM_BARRIER();
  }
  PUT_PAGE();
  const i32 columns = (i32)OF(1).columns;
  if (columns == 0) return;
  TEAM_BARRIER();
  SHARE_COLUMNS(j, 0, columns) SHARE_ROWS(i, 0, m) {
    Q(i, j) = i > j && j < reflections ? A(i, j) : lifted_$T(i == j ? 1 : 0);
  }
  TEAM_BARRIER();
  for (i32 k = reflections - 1; k >= 0; --k) {
    const $T scale = SCALE(k);
    SHARE(j, k + 1, columns) REFLECT(Q, scale)
    TEAM_BARRIER();
    SHARE(i, k, m) Q(i, k) = minus_product_$T(lifted_$T(i == k ? 1 : 0), Q(i, k), scale);
    TEAM_BARRIER();
  }
#if MODE > 1
  SHARE(cell, 0, m * columns) AT(1, cell % m, cell / m) = Q(cell % m, cell / m);
#endif
}
