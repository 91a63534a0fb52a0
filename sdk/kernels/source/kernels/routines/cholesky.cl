// A team factors one page, a column at a time. The page may be a block on the diagonal of a larger
// one, from row `first`; an `info` that an earlier block left then stands.
#define OWN_SIZES i64 first;
@include routines/page_team

KERNEL(GLOBAL $T* b0, GLOBAL i32* b1, const Parameters p) {
  FIND_PAGE();
  const i32 m = (i32)OF(0).rows, n = m;
  TAKE_PAGE();
  i32 info = p.sizes.first > 0 ? AT(1, 0, 0) : 0;
  for (i32 j = 0; j < n; ++j) {
    $R square = real_$T(A(j, j));
    for (i32 k = 0; k < j; ++k) square -= squared_$T(A(j, k));
    // A NaN passes, as it does in OpenBLAS and cuSOLVER.
    if (square <= 0 && info == 0) info = (i32)p.sizes.first + j + 1;
    const $R root = sqrt_$R(square);
    if (info == 0) SHARE(i, j + 1, m) {
      $T rest = A(i, j);
      for (i32 k = 0; k < j; ++k) rest = minus_product_$T(rest, A(i, k), conj_$T(A(j, k)));
      A(i, j) = shrunk_$T(rest, root);
    }
    TEAM_BARRIER();
    if (MEMBER == 0 && info == 0) A(j, j) = lifted_$T(root);
  }
  TEAM_BARRIER();
  PUT_PAGE();
  if (MEMBER == 0) AT(1, 0, 0) = info;
}
