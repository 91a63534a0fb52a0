# shellcheck shell=bash
# The stages of the hardware check. Checks run side by side, and measurements alone.
# shellcheck disable=SC2154  # `run` sets the variables

# list_jobs GROUP...: prints each job of those groups that the user wants, such as fusion/triad.
list_jobs() {
  local group
  for group; do
    if [[ -d $benchmarks/workloads/$group ]]; then
      basename -s .m -a "$benchmarks/workloads/$group"/*.m
    else
      grep -oP '^\w+(?= \|)' "$benchmarks/idioms/$group.txt"
    fi | sed "s|^|$group/|"
  done | grep -E -- "$only"
}

find_tool() { PATH=$PATH:${CUDA_PATH-/usr/local/cuda}/bin command -v "$1"; }

# unavailable WHY
unavailable() { step "not run" 5 echo "{\"problem\":\"$1\"}"; }

# For a check that the user has not left out.
start_check() { if [[ $1 =~ $only ]]; then check "$@" & fi; }

stage_correctness() {
  local part sweep sanitizer tool
  local -A patterns=([rules]='rule/*' [maps]='map/*' [reductions]='reduce/*' [routines]='routine/*')
  local others=('--case=[!mr]*' '--case=rec*')
  for part in "${!patterns[@]}"; do
    start_check "kit/$part" "${arrayport[@]}" check "$device" --json "--case=${patterns[$part]}"
  done
  start_check kit/primitives "${arrayport[@]}" check "$device" --json "${others[@]}"

  for sweep in "$here"/tests/{sweep_*,replay_octave_tests,check_known_faults}.m; do
    sweep=$(basename -s .m "$sweep")
    start_check "octave/$sweep" env SHARE="$share" "${octave[@]}" "$sweep"
  done

  if [[ $device == cuda:* ]] && sanitizer=$(find_tool compute-sanitizer); then
    for tool in memcheck racecheck synccheck; do
      start_check "sanitizer/$tool" "$sanitizer" --tool $tool --error-exitcode 1 --target-processes all \
        --report-api-errors no "${arrayport[@]}" check "$device" --json --max-points 5000 "${others[@]}" \
        '--case=map/copy*' '--case=reduce/fold-and-store/*' '--case=routine/*/mode0/f64/*/ordinary' \
        '--case=routine/fft/*x3/ordinary'
    done
  elif [[ $device == cuda:* ]]; then
    unavailable "compute-sanitizer was not found"
  fi
  wait
}

# Each job has a process and a kernel cache of its own, so that its first call is a first call.
time_job() {
  local sizes=${bits[*]}
  [[ $1 == steps/* || $1 == small/* ]] && sizes=
  measure "$1" "$2" env ARRAYPORT_CACHE_DIR="$(mktemp -d -p "$scratch")" "${octave[@]}" "measure_job('$1', [$sizes])"
}

# each_job FUNCTION GROUP...
each_job() {
  local jobs
  mapfile -t jobs < <(list_jobs "${@:2}")
  in_turn "$1" "${jobs[@]}"
}

stage_workloads() { each_job time_job small fusion library; }
stage_idioms() { each_job time_job steps arrays; }
stage_kernels() { each_job time_job kernels; }

stage_calibration() {
  local third=$((($(seconds_left) + 2) / 3))
  if [[ $device == cuda:* ]]; then
    measure driver $third "${launch[@]}" "$here/bin/driver-costs" "${device#*:}" "${bits[@]}"
  fi
  measure octave $third "${octave[@]}" "measure_costs([${bits[*]}])"
  measure host $third "${arrayport[@]}" bench --json --scale "$(awk "BEGIN { print 2 ^ ($counted - 24) }")"
}

metrics=(
  gpu__time_duration.sum dram__bytes_read.sum dram__bytes_write.sum
  l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum
  smsp__inst_executed.sum sm__warps_active.avg.pct_of_peak_sustained_active
  launch__grid_size launch__registers_per_thread
)

count_job() {
  local csv=$scratch/counters.csv names
  names=$(IFS=, && echo "${metrics[*]}")
  rm -f "$csv"
  # The clocks are left as they are, since the card may be shared.
  measure "$1" "$2" "$ncu" --clock-control none --target-processes all --launch-count 64 --metrics "$names" \
    --csv --page raw --print-units base --log-file "$csv" \
    "${octave[@]}" "r = feval(timed_job('$1', 2^$counted, @gpuArray)); wait(gpuDevice());"
  measure "$1" 10 "${octave[@]}" "write_counters('$csv')"
}

stage_counters() {
  local ncu
  if [[ $device == cuda:* ]] && ncu=$(find_tool ncu); then
    each_job count_job kernels
  else
    unavailable "it needs ncu and a CUDA device"
  fi
}

time_peer() {
  local ordinal=0
  [[ $device == cuda:* ]] && ordinal=${device#*:}
  measure "$1" "$2" env PYTHONPATH="$benchmarks${PYTHONPATH:+:$PYTHONPATH}" \
    python3 -B -m peers "$stage" "$ordinal" "$1" "${bits[@]}"
}

# A stage for each peer has the peer's name.
stage_peer() {
  local jobs
  if ! python3 -c "import ${stage%-fused}" 2>/dev/null; then
    unavailable "python3 cannot import ${stage%-fused}"
    return
  fi
  mapfile -t jobs < <(PYTHONPATH=$benchmarks python3 -B -m peers "$stage" | grep -E -- "$only")
  in_turn time_peer "${jobs[@]}"
}
