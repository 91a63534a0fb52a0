// Loads and stores of `count` elements that lie `step` apart. Lanes past the count repeat the last
// element, so that they raise no flag and run no loop that a real point would not.

//@ gather: any scalar
FUNCTION T gather_T(GLOBAL const T* from, i64 index, u64 length) {
  return from[minimum_i64(maximum_i64(index, 0), (i64)length - 1)];
}

//@ pack: any scalar
// What a GPU moves with one instruction.
typedef struct ALIGNED(LANES * sizeof(T)) { T lane[LANES]; } pack_T;

//@ is_pack: any scalar
FUNCTION int is_pack_T(GLOBAL const T* at, i64 step, int count) {
  return !STRIPED && step == 1 && count == LANES && (u64)at % sizeof(pack_T) == 0;
}

//@ load_pack: any scalar
FUNCTION pack_T load_pack_T(GLOBAL const T* from, i64 step, int count) {
  if (is_pack_T(from, step, count)) return *(GLOBAL const pack_T*)from;
  pack_T pack;
  T element = *from;
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    if (lane > 0 && lane < count) element = from[lane * step];
    pack.lane[lane] = element;
  }
  return pack;
}

//@ store_pack: any scalar
FUNCTION void store_pack_T(GLOBAL T* to, i64 step, int count, pack_T pack) {
  if (is_pack_T(to, step, count)) {
    *(GLOBAL pack_T*)to = pack;
    return;
  }
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    if (lane < count) to[lane * step] = pack.lane[lane];
  }
}

//@ lane_numbers: integer vector
FUNCTION T lane_numbers_T() { return (T)(0, 1, 2, 3, 4, 5, 6, 7); }

//@ positions: i64 vector
FUNCTION T positions_T(i64 first, i64 step, int count) {
  if (step == 1 && count == 8) return first + lane_numbers_T();
  return first + minimum_T(lane_numbers_T(), (T)(count - 1)) * step;
}

//@ gather: any vector
FUNCTION T gather_T(GLOBAL const E* from, i64xN index, u64 length) {
  T result;
  for (int lane = 0; lane < 8; ++lane) {
    set_lane_T(&result, lane, gather_E(from, index[lane], length));
  }
  return result;
}

//@ unaligned: any vector
typedef T unaligned_T ALIGNED(1);

//@ load_apart: any vector
OUTLINED T load_apart_T(GLOBAL const E* from, i64 step, int count) {
  T result;
  UNROLL for (int lane = 0; lane < 8; ++lane) {
    set_lane_T(&result, lane, *from);
    if (lane + 1 < count) from += step;
  }
  return result;
}

//@ store_apart: any vector
OUTLINED void store_apart_T(GLOBAL E* to, i64 step, int count, T value) {
  ROLLED for (int lane = 0; lane < count; ++lane) to[lane * step] = lane_T(value, lane);
}

//@ load: complex vector
FUNCTION T load_T(GLOBAL const E* from, i64 step, int count) {
  if (step != 1 || count != 8) return load_apart_T(from, step, count);
  const R low = ((GLOBAL const unaligned_R*)from)[0], high = ((GLOBAL const unaligned_R*)from)[1];
  return complex_R((R)(low.even, high.even), (R)(low.odd, high.odd));
}

//@ load: any vector
FUNCTION T load_T(GLOBAL const E* from, i64 step, int count) {
  if (step == 1 && count == 8) return *(GLOBAL const unaligned_T*)from;
  if (step == 0) return (T)*from;
  return load_apart_T(from, step, count);
}

//@ store: complex vector
FUNCTION void store_T(GLOBAL E* to, i64 step, int count, T value) {
  if (step == 1 && count == 8) {
    ((GLOBAL unaligned_R*)to)[0] = ((R)(value.re.lo, value.im.lo)).s04152637;
    ((GLOBAL unaligned_R*)to)[1] = ((R)(value.re.hi, value.im.hi)).s04152637;
  } else {
    store_apart_T(to, step, count, value);
  }
}

//@ store: any vector
FUNCTION void store_T(GLOBAL E* to, i64 step, int count, T value) {
  if (step == 1 && count == 8) {
    *(GLOBAL unaligned_T*)to = value;
  } else {
    store_apart_T(to, step, count, value);
  }
}
