// Scans the states that stretches of a line end in, where `matrix` carries a state across one stretch.
// A work-item takes a chunk of them. It writes the state that the chunk ends in or, once those have
// been scanned in turn, the true state after each stretch.
typedef struct {
  i64 inner, length, chunk, chunks, writes_outputs;
  i64 all_chunks;
} Sizes;

@include items
@include primitives/recurrence_state

KERNEL(GLOBAL $T* states, const GLOBAL $T* matrix, GLOBAL $T* totals, const Parameters p) {
  const Sizes s = p.sizes;
  SHARED $T columns[MODE * MODE];
  take_matrix(columns, matrix + p.offsets[1], MODE * MODE);
  BARRIER();
  if (ITEM >= s.all_chunks) return;
  states += p.offsets[0];
  totals += p.offsets[2];
  const i64 chunk = ITEM / s.inner % s.chunks, page = ITEM / s.inner / s.chunks;
  State state = no_state();
  if (s.writes_outputs && chunk > 0) state = state_at(totals, ITEM - s.inner);

  i64 at = (page * s.length + chunk * s.chunk) * s.inner + ITEM % s.inner;
  for (i64 left = minimum_i64(s.chunk, s.length - chunk * s.chunk); left > 0; --left, at += s.inner) {
    state = transformed(columns, state, state_at(states, at));
    if (s.writes_outputs) set_state(states, at, state);
  }
  if (!s.writes_outputs) set_state(totals, ITEM, state);
}
