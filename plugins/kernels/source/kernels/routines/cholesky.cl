// A work-item factors one page, a row at a time.
#define OWN_SIZES
@include routines/matrices

#define A(i, j) AT(0, i, j)

KERNEL(GLOBAL $T* b0, GLOBAL i32* b1, const Parameters p) {
  const i64 page = ITEM;
  if (page >= p.items) return;
  i32 info = 0;
  for (i64 i = 0; i < OF(0).rows && info == 0; ++i) {
    $R square = real_$T(A(i, i));
    for (i64 j = 0; j < i; ++j) {
      $T rest = A(i, j);
      for (i64 k = 0; k < j; ++k) rest = minus_product_$T(rest, A(i, k), conj_$T(A(j, k)));
      A(i, j) = rest = shrunk_$T(rest, real_$T(A(j, j)));
      square -= squared_$T(rest);
    }
    if (square <= 0) info = (i32)i + 1;  // a NaN passes, as it does in OpenBLAS and cuSOLVER
    A(i, i) = lifted_$T(info == 0 ? sqrt_$R(square) : square);
  }
  AT(1, 0, 0) = info;
}
