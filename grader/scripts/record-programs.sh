#!/usr/bin/env bash
# Records what a real GPU prints for each right program, and for each corrected twin, in grader/tests/programs.
# Each must exit with 0 and be silent under memcheck. Needs a GPU and the CUDA toolkit, but not the grader.
# Usage: record-programs.sh [FOLDER]    (by default grader/tests/programs/record, which it replaces)
set -euo pipefail
programs=$(cd "$(dirname "$0")/../tests/programs" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/record"

record() {
    local name
    name=$(basename "$2" .cu)
    # Managed memory is not safe on a shared card, and occupancy differs from one GPU to the next.
    if grep -q -E 'cudaMallocManaged|cudaOccupancy' "$2"; then return; fi
    cd "$1" || return 255
    if ! nvcc -g -G -arch=native --extended-lambda -rdc=true -w -DCORRECTED "$2" -o "$name" -lcublas -lcufft -lcurand ||
        ! timeout 60 "./$name" >"record/$name.out" ||
        ! timeout 120 compute-sanitizer --error-exitcode 1 "./$name" >"$name.log"; then
        echo "$name fails on this GPU" >&2
        return 1
    fi
}
export -f record
# shellcheck disable=SC2016 # the inner shell expands these
grep -l -Z -E '^(#ifdef CORRECTED|// expect: clean)' "$programs"/*.cu |
    xargs -0 -n 1 -P "$(nproc)" bash -c 'record "$0" "$1"' "$scratch"
{
    nvidia-smi --query-gpu=name,driver_version --format=csv,noheader | head -n 1
    nvcc --version | grep release
} >"$scratch/record/machine.txt"
folder=${1:-$programs/record}
mkdir -p "$folder"
rm -f "$folder"/*.out
cp "$scratch/record"/* "$folder"
