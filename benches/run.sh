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
       run.sh scoreboard DIR ...  lanework, lampshade and, where there is nvcc, CUB, cuFFT and cuBLAS; see --help
       run.sh bench NAME ...      one criterion benchmark: $(cd "$here/benches" && echo *)
       run.sh overheads           the lower layers against hand-written wgpu, and downloads against CUDA
       run.sh soak [OPERATIONS]   random checked operations while a second process loads the card
USAGE
    exit 2
}

# Runs a test program, and ends it if it falls silent. By then it has named any test that has run for a minute.
watch_tests() (
    patience=${LANEWORK_TEST_PATIENCE:-180} last=
    # `timeout` passes a signal on to all that the program has started.
    exec 3< <(exec timeout --kill-after=5 0 "$@" 2>&1 </dev/null)
    program=$!
    trap 'kill "$program" 2>/dev/null' EXIT
    trap 'exit 130' INT TERM
    while true; do
        IFS= read -r -t "$patience" line <&3 || { ended=$? && break; }
        printf '%s\n' "$line"
        last=${line:-$last}
    done
    if ((ended > 128)); then
        [[ $last == "test result:"* ]] && place="at exit" || place="at \`${line:-$last}\`"
        echo "error: the ${1##*/} tests hung for $patience s $place" >&2
        exit 1
    fi
    trap - EXIT
    wait "$program"
)

task=${1:-}
shift || usage
case $task in
test)
    status=0
    for program in "$here"/tests/*; do
        (
            # These tests close many devices, and NVIDIA's driver can deadlock if another thread ends meanwhile.
            [[ $program != */profiler ]] || export RUST_TEST_THREADS=1
            watch_tests "$program" --include-ignored "$@"
        ) || status=1
    done
    exit $status
    ;;
scoreboard)
    peers=(--peer "$here/time-lampshade")
    if command -v nvcc >/dev/null; then
        [ ! -d "$here/cccl" ] || export CCCL=$here/cccl
        peers+=(--peer "$here/cuda/time.sh")
    else
        echo "There is no nvcc, so CUB is not timed." >&2
    fi
    # Checking the results takes most of the time, so a large card checks several at once.
    mebibytes=$(nvidia-smi --id=0 --query-gpu=memory.total --format=csv,noheader,nounits 2>/dev/null || true)
    [[ $mebibytes =~ ^[0-9]+$ ]] || mebibytes=0
    "$here/scoreboard" --jobs $((1 + mebibytes / 12288)) "$@" "${peers[@]}"
    ;;
bench)
    [ -x "$here/benches/${1:-none}" ] || usage
    "$here/benches/$1" --bench "${@:2}"
    ;;
overheads)
    "$here/overheads" "$@"
    if command -v nvcc >/dev/null; then
        nvcc -o "$here/pinned" "$here/cuda/transfer/pinned.cu"
        "$here/pinned"
    fi
    ;;
soak) "$here/soak" "$@" ;;
*) usage ;;
esac
