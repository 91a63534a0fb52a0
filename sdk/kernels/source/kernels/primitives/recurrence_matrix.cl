// The matrix that carries a state across so many steps, when there is no input. A step is one of the
// recurrence with the terms in `source`, or else a product with the matrix there. A work-item makes
// one column.
typedef struct {
  i64 steps, has_terms;
} Sizes;

@include items
@include primitives/recurrence_state

KERNEL(const GLOBAL $T* source, GLOBAL $T* matrix, const Parameters p) {
  SHARED $T columns[MODE * MODE];
  take_matrix(columns, source + p.offsets[0], p.sizes.has_terms ? 0 : MODE * MODE);
  BARRIER();
  if (ITEM >= MODE) return;
  State state;
  EACH(k) state.at[k] = k == ITEM ? multiply_identity_$T() : add_identity_$T();
  if (p.sizes.has_terms) {
    const State terms = state_at(source + p.offsets[0], 0);
    ROLLED for (i64 step = 0; step < p.sizes.steps; ++step) state = advanced(state, terms, add_identity_$T());
  } else {
    ROLLED for (i64 step = 0; step < p.sizes.steps; ++step) state = transformed(columns, state, no_state());
  }
  set_state(matrix + p.offsets[1], ITEM, state);
}
