// Merging within a tile of keys in local memory. The keys stay where they are, and lists of their
// places are merged.

#define PER_ITEM $sort_share
#define TILE (GROUP_SIZE * PER_ITEM)

// Merges the runs of `from` that meet at `middle`, and writes PER_ITEM of the result to `to`, from
// `first` on. It finds by bisection how many of those before them came from each run. Among equals,
// the left run goes first.
FUNCTION void merge_share(LOCAL const $T* keys, LOCAL const u16* from, LOCAL u16* to, u32 start,
                          u32 middle, u32 end, u32 first, i64 descending) {
  const u32 done = first - start;
  u32 left = done > end - middle ? first - (end - middle) : start;
  for (u32 most = first < middle ? first : middle; left < most;) {
    const u32 guess = (left + most) / 2;
    if (precedes_$T(keys[from[middle + first - 1 - guess]], keys[from[guess]], descending)) {
      most = guess;
    } else {
      left = guess + 1;
    }
  }
  u32 right = middle + first - left;
  for (u32 k = first; k < first + PER_ITEM && k < end; ++k) {
    const int takes_right =
        left == middle || (right < end && precedes_$T(keys[from[right]], keys[from[left]], descending));
    to[k] = from[takes_right ? right : left];
    right += takes_right;
    left += !takes_right;
  }
}

// What a launch of a sort writes. Orders are narrow until the last.
#define WRITES_KEYS 1
#define WRITES_NARROW_ORDER 2
#define WRITES_WIDE_ORDER 4
