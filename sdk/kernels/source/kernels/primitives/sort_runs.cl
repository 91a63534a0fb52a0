// A work-item sorts a short run, by counting the elements that go before each.
typedef struct {
  i64 descending, length, runs;
} Sizes;
@include items

#define RUN $first_run

KERNEL(const GLOBAL $T* input, GLOBAL $T* keys, GLOBAL i64* order, const Parameters p) {
  const Sizes s = p.sizes;
  if (ITEM >= p.items) return;
  const i64 first = ITEM % s.runs * RUN, start = ITEM / s.runs * s.length + first;
  const int count = (int)minimum_i64(RUN, s.length - first);
  input += p.offsets[0] + start;
  for (int k = 0; k < count; ++k) {
    int place = 0;
    for (int other = 0; other < count; ++other) {
      place += other < k ? !precedes_$T(input[k], input[other], s.descending)
                         : precedes_$T(input[other], input[k], s.descending);
    }
    keys[p.offsets[1] + start + place] = input[k];
    order[p.offsets[2] + start + place] = first + k;
  }
}
