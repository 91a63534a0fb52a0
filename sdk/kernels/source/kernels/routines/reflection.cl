// The Householder reflection I - scale v v' that takes a column to `diagonal` and zeros, with
// LAPACK's signs. The vector v is 1, and then the rest of the column over `gap`.
typedef struct {
  $R diagonal;
  $T gap, scale;
} Reflection;

// The column starts with `head`. One that is real, and has only zeros below it, needs no reflection.
FUNCTION Reflection reflection_of($T head, $R length, int reflects) {
  Reflection made;
  made.diagonal = real_$T(head) < 0 ? length : -length;
  made.gap = subtract_$T(head, lifted_$T(made.diagonal));
  made.scale = reflects ? shrunk_$T(made.gap, -made.diagonal) : lifted_$T(0);
  return made;
}
