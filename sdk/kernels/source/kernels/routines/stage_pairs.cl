// As stage_real.cl, for a signal of even length. Each pair of its elements is one complex number, so
// the transform is half as long. The spectra of the even and of the odd elements are the symmetric and
// the antisymmetric part of that one's, and one butterfly joins them.
#define OWN_SIZES i64 run, runs, stage, n;
@include routines/matrices

#define FINE $fine_roots
#define ROOT(i) times_$T(b3[p.offsets[3] + (i) % FINE], b3[p.offsets[3] + FINE + (i) / FINE])

FUNCTION $T mean_of($T a, $T b) { return complex_$R(($R)0.5 * a.re + ($R)0.5 * b.re, ($R)0.5 * a.im + ($R)0.5 * b.im); }
FUNCTION $T times_i($T a) { return complex_$R(-a.im, a.re); }

KERNEL(GLOBAL $R* b0, GLOBAL $T* b1, GLOBAL $T* b2, const GLOBAL $T* b3, const Parameters p) {
  if (ITEM >= p.items) return;
  i64 page = ITEM;
  const i64 first = take(&page, p.sizes.runs) * p.sizes.run, j = take(&page, OF(2).columns);
  const i64 pairs = OF(2).rows, n = p.sizes.n, k = OF(2).columns / n;
  const i64 opposite = (n - j % n) % n + (k - j / n) % k * n;
  for (i64 i = first; i < minimum_i64(first + p.sizes.run, pairs); ++i) {
    if (p.sizes.stage == 0) {
      AT(2, i, j) = complex_$R(AT(0, 2 * i, j), AT(0, 2 * i + 1, j));
    } else if (p.sizes.stage == 1) {
      const $T pair = AT(2, i, j);
      AT(0, 2 * i, j) = pair.re;
      AT(0, 2 * i + 1, j) = pair.im;
    } else if (p.sizes.stage == 2) {
      $T own = AT(1, i, j), mirrored = conj_$T(AT(1, pairs - i, opposite));
      if (i == 0) {  // the first and last rows mirror themselves, and only their symmetric parts count
        own = mean_of(own, conj_$T(AT(1, 0, opposite)));
        mirrored = mean_of(mirrored, AT(1, pairs, j));
      }
      const $T odd = times_$T(subtract_$T(own, mirrored), conj_$T(ROOT(i)));
      AT(2, i, j) = add_$T(add_$T(own, mirrored), times_i(odd));
    } else {
      const $T own = AT(2, i, j), mirrored = conj_$T(AT(2, i == 0 ? 0 : pairs - i, opposite));
      const $T even = mean_of(own, mirrored), odd = times_i(mean_of(mirrored, negate_$T(own)));
      AT(1, i, j) = add_$T(even, i == 0 ? odd : times_$T(odd, ROOT(i)));
      if (i == 0) AT(1, pairs, j) = subtract_$T(even, odd);
    }
  }
}
