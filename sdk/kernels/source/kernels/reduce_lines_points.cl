// A pass of reduce_lines.cl over all the points of its lines.
#if IS_SMALL
UNROLL
#endif
for (u32 done = 0; done < TILE_CELLS; done += GROUP_SIZE) {
  const u32 line = (done + LOCAL_ID) / length, number = done + LOCAL_ID - line * length;
  if (line < lines) {
    const Run run = locate(p.space, number, first + line);
@include point_gpu
  }
}
BARRIER();
if (LOCAL_ID < lines) {
@fold  $T total$n = $fold_identity_$T();
  for (u32 number = 0; number < length; ++number) {
@fold    total$n = $fold_$T(total$n, terms$n[CELL(LOCAL_ID, number)]);
  }
  const Run run = locate(p.space, 0, first + LOCAL_ID);
@fold  b$n[START($n)] = total$n;
}
