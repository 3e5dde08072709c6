#!/usr/bin/env bash
# A peer of the scoreboard. It times the machine's own CUB and, if CCCL is the folder of its headers, a
# newer one. Only the files that have a wanted case are compiled, and each only once.
set -euo pipefail
cd "$(dirname "$0")"
mapfile -t sources < <(printf '"%s"\n' "${@%@*}" | grep -lFf - -- *.cu)
((${#sources[@]})) || exit 0
built=${XDG_CACHE_HOME:-$HOME/.cache}/lanework/cuda-$({ cat ./*.cu ./*.cuh; nvcc --version; ls -- "${CCCL:-.}"; } | cksum | cut -d' ' -f1)

# Takes a name for the build, and nvcc's further flags.
build() {
    local folder=$built/$1 objects=() source
    mkdir -p "$folder"
    for source in harness.cu "${sources[@]}"; do
        objects+=("$folder/$source.o")
        [ -f "$folder/$source.o" ] || nvcc -O3 -std=c++17 -arch=native "${@:2}" -c "$source" -o "$folder/$source.o" &
    done
    wait
    nvcc -arch=native "${objects[@]}" -o "$folder/time" -lcublas -lcufft
}

versions=(own)
build own &
builds=($!)
if [ -n "${CCCL:-}" ]; then
    versions+=(newest)
    build newest -I "$CCCL" &
    builds+=($!)
fi
for build in "${builds[@]}"; do wait "$build"; done

# The scoreboard closes our input when the card is free.
cat >/dev/null
for version in "${versions[@]}"; do "$built/$version/time" "$@"; done
