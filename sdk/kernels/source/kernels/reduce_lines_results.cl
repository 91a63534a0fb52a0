// A pass of reduce_lines.cl that runs once for each result.
if (LOCAL_ID < lines) {
  const Run run = locate(p.space, 0, first + LOCAL_ID);
@include point_gpu
}
