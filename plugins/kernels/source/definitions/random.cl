// Counter-based draws, bit for bit as the contract defines them.

//@ philox: u64
// Philox4x32-10. Gives the first or the second pair of words of a block, the earlier word low.
FUNCTION T philox_T(T block, T seed, S second_pair) {
  u32xN a = convert_u32xN_T(block), b = convert_u32xN_T(block >> 32), c = (u32xN)0, d = (u32xN)0;
  u32xN key_low = convert_u32xN_T(seed), key_high = convert_u32xN_T(seed >> 32);
  UNROLL for (int turn = 0; turn < 10; ++turn) {
    const T first = convert_T_u32xN(a) * (u64)0xD2511F53u;
    const T second = convert_T_u32xN(c) * (u64)0xCD9E8D57u;
    a = convert_u32xN_T(second >> 32) ^ b ^ key_low;
    b = convert_u32xN_T(second);
    c = convert_u32xN_T(first >> 32) ^ d ^ key_high;
    d = convert_u32xN_T(first);
    key_low += 0x9E3779B9u;
    key_high += 0xBB67AE85u;
  }
  return second_pair ? convert_T_u32xN(d) << 32 | convert_T_u32xN(c)
                     : convert_T_u32xN(b) << 32 | convert_T_u32xN(a);
}

//@ scramble: integer
FUNCTION T scramble_T(T counter, T key) {
  const u64xN bits = philox_u64xN(convert_u64xN_U(convert_U_T(counter)),
                                  convert_u64xN_U(convert_U_T(key)), (i64xN)0);
  return convert_T_U(convert_U_u64xN(bits));
}

//@ random_bits: f32
FUNCTION U random_bits_T(u64 seed, i64xN position) {
  const u64xN pair = philox_u64xN(convert_u64xN_i64xN(position) >> 2, (u64xN)seed,
                                  (position & 2) != 0);
  return convert_U_u64xN((position & 1) != 0 ? pair >> 32 : pair);
}

//@ random_bits: f64
FUNCTION U random_bits_T(u64 seed, i64xN position) {
  return philox_U(convert_U_S(position) >> 1, (U)seed, (position & 1) != 0);
}

//@ uniform: real
FUNCTION T uniform_T(u64 seed, i64xN position) {
  const U top = random_bits_T(seed, position) >> (sizeof(E) == 4 ? 9 : 12);
  return (convert_T_S(convert_S_U(top)) + 0.5) * epsilon_T;
}

//@ normal: real
OUTLINED T normal_T(u64 seed, i64xN position) {
  const S bits = convert_S_U(random_bits_T(seed, position));
  const T tail = convert_T_S((bits & highest_S) | 1) / -(E)lowest_S;
  const T size = 1.41421356237309504880 * erfcinv_T(tail);
  return bits < 0 ? -size : size;
}
