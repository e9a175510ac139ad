#!/usr/bin/env bash
# Records what a real GPU and compute-sanitizer do with each probe: a correct one's output, and
# each tool's XML where it reports anything. Needs a GPU and the CUDA toolkit, but not the grader.
# Usage: record-probes.sh [FOLDER]    (by default grader/tests/probes/record, which it replaces)
set -euo pipefail
probes=$(cd "$(dirname "$0")/../tests/probes" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/record"

record() {
    local name tool
    name=$(basename "$2" .cu)
    cd "$1" && cp "$2" . && nvcc -g -G -arch=native --extended-lambda -w "$name.cu" -o "$name" || return 255
    case $2 in */correct/*) timeout 60 "./$name" >"record/$name.out" || return 255 ;; esac
    for tool in memcheck racecheck initcheck synccheck; do
        timeout 120 compute-sanitizer --tool $tool --xml --save "$name.xml" --show-backtrace device --print-limit 2 \
            "./$name" >"$name.log" 2>&1 || true
        grep -q ' SUMMARY: ' "$name.log" || return 255
        if grep -q '<record>' "$name.xml"; then sed "s,$1/,,g" "$name.xml" >"record/$name.$tool.xml"; fi
    done
}
export -f record
# shellcheck disable=SC2016 # the inner shell expands these
find "$probes" -name '*.cu' -print0 | xargs -0 -n 1 -P "$(nproc)" bash -c 'record "$0" "$1"' "$scratch"
{
    nvidia-smi --query-gpu=name,driver_version --format=csv,noheader | head -n 1
    nvcc --version | grep release
} >"$scratch/record/machine.txt"
folder=${1:-$probes/record}
mkdir -p "$folder"
rm -f "$folder"/*.out "$folder"/*.xml
cp "$scratch/record"/* "$folder"
