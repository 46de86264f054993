# What the benchmarks share. They need Linux, and PYTHON (python3) with the packages of requirements.txt.
set -euo pipefail

bench=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
sweepyard=$bench/../sweepyard
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT
export SWEEPYARD_HOME=$work/home
unset SWEEPYARD_URL
# Without bf16 instructions the peer's best is fp32, by about eight times. Sweepyard sees to that itself.
grep -qE 'avx512_bf16|amx_bf16' /proc/cpuinfo || command -v nvidia-smi >/dev/null || FP32=1

# Prints the command line that the calling script's fourth line gives.
usage() {
  sed -n '4s/^# */usage: /p' "$0" >&2
  exit 2
}

# Shows a command's messages only if it fails.
quietly() {
  "$@" 2>"$work/log" || { cat "$work/log" >&2; return 1; }
}

# The peer's allocator gets the settings that Sweepyard gives its own. PEER_TUNABLES= leaves it as installed.
peer() {
  local tuned=glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=17179869184
  tuned+=:glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0
  GLIBC_TUNABLES=${PEER_TUNABLES-$tuned} "${PYTHON:-python3}" "$bench/$1" "${@:2}"
}

# A number from a line of JSON.
field() {
  sed -nE 's/.*"'"$1"'": (-?[0-9.]+).*/\1/p' <<<"$2"
}

value() {
  quietly "$sweepyard" sql --csv "$1" | tail -n 1 | tr -d '\r'
}

seconds_since() {
  awk -v start="$1" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.2f", end - start }'
}

# Writes the models and derived data into the work folder, from a folder with klue-sts/ and klue-re/.
make_inputs() {
  sts=$1/klue-sts/klue_sts_train.csv sts_dev=$1/klue-sts/klue_sts_val.csv
  re=$1/klue-re/train.csv re_dev=$1/klue-re/dev.csv
  quietly peer make_inputs.py "$work" "$sts" "$re" "${@:2}" >/dev/null
}

stop_server() {
  kill "$server"
  wait "$server" || true
}

# Starts a server with one worker, and waits until it answers.
serve() {
  rm -f "$SWEEPYARD_HOME/server.json"
  "$sweepyard" serve >"$work/server.log" 2>&1 &
  server=$!
  until [[ -e $SWEEPYARD_HOME/server.json ]]; do
    kill -0 "$server" 2>/dev/null || { cat "$work/server.log" >&2; exit 1; }
    sleep 0.1
  done
}

"$sweepyard" --help >/dev/null # builds it if need be
