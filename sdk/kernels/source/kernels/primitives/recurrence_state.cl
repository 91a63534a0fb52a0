// The state of a recurrence of order MODE: its last outputs, the latest first.
typedef struct {
  $T at[MODE];
} State;

#define EACH(k) UNROLL for (int k = 0; k < MODE; ++k)

FUNCTION State no_state() {
  State state;
  EACH(k) state.at[k] = add_identity_$T();
  return state;
}

FUNCTION State state_at(const GLOBAL $T* states, i64 number) {
  State state;
  EACH(k) state.at[k] = states[number * MODE + k];
  return state;
}

FUNCTION void set_state(GLOBAL $T* states, i64 number, State state) {
  EACH(k) states[number * MODE + k] = state.at[k];
}

// One step, in the order of terms that the serial kernel has.
FUNCTION State advanced(State state, State terms, $T x) {
  State next;
  EACH(k) x = subtract_$T(x, multiply_$T(terms.at[MODE - 1 - k], state.at[MODE - 1 - k]));
  EACH(k) next.at[k] = k == 0 ? x : state.at[k > 0 ? k - 1 : 0];
  return next;
}

// The group brings so many elements of a matrix into local memory.
FUNCTION void take_matrix(LOCAL $T* columns, const GLOBAL $T* source, u32 count) {
  for (u32 cell = LOCAL_ID; cell < count; cell += GROUP_SIZE) columns[cell] = source[cell];
}

// sum + M state, for the matrix M with these columns. The loop is rolled, or the compiler would try
// to hold all of M in registers; so the state shifts, to bring each element to the front in turn.
FUNCTION State transformed(const LOCAL $T* columns, State state, State sum) {
  ROLLED for (int j = 0; j < MODE; ++j) {
    EACH(k) sum.at[k] = add_$T(sum.at[k], multiply_$T(columns[j * MODE + k], state.at[0]));
    EACH(k) state.at[k] = state.at[k + 1 < MODE ? k + 1 : k];
  }
  return sum;
}
