# shellcheck shell=bash
# A step is one command with a time limit. Each line of JSON that it prints goes to the report at
# once, and then a line with its exit status. A step that runs out of time keeps what it has printed.
# shellcheck disable=SC2154  # `run` sets stage, deadline, report and scratch

seconds_left() { echo $((deadline > SECONDS ? deadline - SECONDS : 1)); }

as_json_text() { tr -c '[:print:]' ' ' | sed 's/["\\]/\\&/g'; }

# step NAME SECONDS COMMAND...
step() {
  local opening="{\"stage\":\"$stage\",\"step\":\"$1\"," started=$SECONDS log status line
  log=$(mktemp -p "$scratch")
  timeout --kill-after=5 "$2" "${@:3}" </dev/null 2>>"$log" | while IFS= read -r line; do
    if [[ $line == '{"'*'}' ]]; then echo "$opening${line#\{}" >>"$report"; else echo "$line" >>"$log"; fi
  done
  status=${PIPESTATUS[0]}
  # A step that ignores the first signal gets the second.
  ((status == 137 && SECONDS - started >= $2)) && status=124
  printf '%s"status":%d,"seconds":%d,"messages":"%s"}\n' "$opening" "$status" $((SECONDS - started)) \
    "$(tail -n 20 "$log" | cut -c1-300 | as_json_text)" >>"$report"
  case $status in
    0) echo "$stage: $1: done" ;;
    124) echo "$stage: $1: out of time" ;;
    *) echo "$stage: $1: FAILED with status $status" && tail -n 5 "$log" ;;
  esac >&2
  return "$status"
}

note_failure() { touch "$scratch/failed"; }

# check NAME COMMAND...: it must pass, in the time that the stage has left.
check() { step "$1" "$(seconds_left)" "${@:2}" || note_failure; }

# measure NAME SECONDS COMMAND...: it may run out of time.
measure() { step "$@" || (($? == 124)) || note_failure; }

# in_turn FUNCTION JOB...: calls FUNCTION JOB SECONDS for each. The jobs that remain share the time
# that remains.
in_turn() {
  local function=$1
  shift
  while (($#)); do
    "$function" "$1" $((($(seconds_left) + $# - 1) / $#))
    shift
  done
}
