#!/usr/bin/env bash
# Runs lanework's tests and benchmarks on a GPU machine with no Rust and no network.
set -euo pipefail
bundle=$(cd "$(dirname "$0")" && pwd)
here=$(mktemp -d)
trap 'rm -rf "$here"' EXIT
tar -xJf "$bundle/programs.tar.xz" -C "$here"

usage() {
    cat >&2 <<USAGE
usage: run.sh test [FILTER]       the test suite, with a 3 GiB case that needs an 8 GiB card
       run.sh scoreboard DIR ...  lanework, lampshade and, where there is nvcc, CUB; see --help
       run.sh bench NAME ...      one criterion benchmark: $(cd "$here/benches" && echo *)
       run.sh overheads           the lower layers against hand-written wgpu
       run.sh soak [OPERATIONS]   random checked operations while a second process loads the card
USAGE
    exit 2
}

task=${1:-}
shift || usage
case $task in
test)
    status=0
    for program in "$here"/tests/*; do
        # A program that hangs then fails, with the tests that it was in as its last lines.
        timeout 900 "$program" --include-ignored "$@" || status=1
    done
    exit $status
    ;;
scoreboard)
    peers=(--peer "$here/time-lampshade")
    if command -v nvcc >/dev/null; then
        # It compiles while lanework is timed, and its turn waits for that.
        nvcc -O3 -std=c++17 -arch=native "$bundle/cub.cu" -o "$here/cub" &
        printf '#!/bin/sh\ntail --pid=%d -f /dev/null\nexec "%s" "$@"\n' $! "$here/cub" >"$here/time-cub"
        chmod +x "$here/time-cub"
        peers+=(--peer "$here/time-cub")
    else
        echo "There is no nvcc, so CUB is not timed." >&2
    fi
    # Checking the results takes most of the time, so a large card checks several at once.
    mebibytes=$(nvidia-smi --id=0 --query-gpu=memory.total --format=csv,noheader,nounits 2>/dev/null || true)
    [[ $mebibytes =~ ^[0-9]+$ ]] || mebibytes=0
    "$here/scoreboard" --jobs $((1 + mebibytes / 16384)) "$@" "${peers[@]}"
    ;;
bench)
    [ -x "$here/benches/${1:-none}" ] || usage
    "$here/benches/$1" --bench "${@:2}"
    ;;
overheads | soak) "$here/$task" "$@" ;;
*) usage ;;
esac
