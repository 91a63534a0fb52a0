// Runs the program on `run`, which has at most LANES points.
const int count = (int)run.points;
@position #define POSITION_$n (START($n) + (Index)minimum_i32(lane, count - 1) * STEP($n))
#if LANES == 1
// Each access stays where the program has it, so that many operands need few registers.
@load #define LOAD_$n b$n[START($n)]
@store #define STORE_$n(value) b$n[START($n)] = value
#else
@load #define LOAD_$n in$n[lane]
@store #define STORE_$n(value) out$n[lane] = value
@load $T in$n[LANES];
@load load_pack_$T(b$n + START($n), STEP($n), count, in$n);
@store $T out$n[LANES];
#endif
UNROLL for (int lane = 0; lane < LANES; ++lane) {
$program
}
#if LANES > 1
@store store_pack_$T(b$n + START($n), STEP($n), count, out$n);
#endif
